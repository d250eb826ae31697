-- Opens the example in Neovim, set up as docs/editors.md says, hovers, and accepts by quick-fix.
-- Run from the repository root: nvim --clean --headless -l tests/editors/neovim.lua

local function read(path)
  return table.concat(vim.fn.readfile(path), "\n")
end

local function wait_for(what, probe)
  local result
  assert(vim.wait(60000, function()
    result = probe()
    return result and true or false
  end, 50), "timed out waiting for " .. what)
  return result
end

local function lens_on(line)
  for _, found in ipairs(vim.lsp.codelens.get({ bufnr = 0 })) do
    if found.lens.range.start.line == line then
      return found.lens.command.title
    end
  end
  return ""
end

local root = vim.fn.tempname() .. " train é"
assert(vim.system({ "cp", "-r", "examples/train", root }):wait().code == 0)
vim.fn.writefile({ 'encoder = "none"', unpack(vim.fn.readfile(root .. "/eltor.toml")) }, root .. "/eltor.toml")
vim.env.ELTOR_CACHE, vim.env.ELTOR_STATE = vim.fn.tempname(), vim.fn.tempname()
local links = root .. "/trace-links.jsonl"
local known = vim.fn.readfile(links)

vim.cmd("filetype on")
assert(loadstring(read("docs/editors.md"):match("```lua\n(.-)```")))()
vim.cmd.edit(vim.fn.fnameescape(root .. "/docs/requirements.md"))

local suggestion = wait_for("a suggestion", function()
  return vim.iter(vim.diagnostic.get(0)):find(function(found)
    return found.code == "suggestion" and found.message:find("Emergency")
  end)
end)
local line = suggestion.lnum
local id = vim.api.nvim_buf_get_text(0, line, suggestion.col, line, suggestion.end_col, {})[1]
vim.api.nvim_win_set_cursor(0, { line + 1, suggestion.col })
wait_for("its lens", function() return lens_on(line):find("^Suggested in design") end)

vim.lsp.buf.hover()
local window = wait_for("a hover", function() return vim.b.lsp_floating_preview end)
local hover = table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true), "\n")
assert(hover:find("Suggested for " .. id, 1, true) and hover:find("train.xmi#L%d"), hover)

vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
wait_for("the lens to change", function()
  return lens_on(line):find("to software") or lens_on(line):find("in software")
end)
local record = vim.json.decode(vim.iter(vim.fn.readfile(links)):find(function(text)
  return not vim.list_contains(known, text)
end))
assert(record.decision == "accept" and record.upper.id == id, vim.inspect(record))

vim.api.nvim_buf_set_text(0, line + 2, 0, line + 2, 0, { "Für 😀 " })
wait_for("the unsaved edit to make the link suspect", function()
  return vim.iter(vim.diagnostic.get(0, { lnum = line })):any(function(found)
    return found.code == "suspect" and found.message:find("Für 😀", 1, true)
  end)
end)

print("Neovim: accepted a link for " .. id .. "\n")
