--  Toggles.
function Blink (On : Boolean) return Boolean is
begin
   return not On;
end Blink;
