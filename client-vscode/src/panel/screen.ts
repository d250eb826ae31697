// What the review shows. The server decides all of it; docs/review.md has the keys.

/** A text in pieces. The second, the fourth and so on are marked. */
export type Marked = string[];

export interface Spot {
  uri: string;
  line: number | null;
}

export interface Row {
  label: Marked;
  heading: string;
  shortcut: string;
  ticked: boolean | null;
  tag: string;
  kind: string;
  owners: Marked;
  documentation: Marked;
  note: string;
  details: [string, Marked][];
  depth: number;
  is_open: boolean | null;
  ref: Spot | null;
}

export interface Subject {
  name: string;
  title: Marked;
  text: Marked;
  state: string;
  place: string;
  wants: string;
  attributes: [string, string][];
  parts: [string, Marked][];
  around: [string, string][];
  ref: Spot | null;
}

export interface Screen {
  /** Goes back with each key. The server decides nothing on a screen that is out of date. */
  serial: number;
  /** How many inputs it is the result of. */
  inputs: number;
  mode: "card" | "search" | "tree" | "scope" | "reason" | "help";
  scope: string;
  position: number;
  total: number;
  decided: number;
  subject: Subject | null;
  comparisons: { title: string; accepted: Marked; present: Marked }[];
  rows: Row[];
  cursor: number;
  notice: string;
  prompt: string;
  reason: string;
  keys: { name: string; label: string }[];
  message: string;
  is_refusal: boolean;
  is_searching: boolean;
  /** An SVG. */
  picture: string | null;
}

/** A key, a click on a row with or without a key, or what the text input holds. */
export type Input = { serial: number; key: string; row?: number } | { text: string };

/** From the page to the extension. */
export type Message = { input: Input } | { open: Spot } | "ready" | "quit";
