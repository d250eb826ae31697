// What the server offers beyond the Language Server Protocol.

import { Command, NotificationType, RequestType } from "vscode-languageclient/node";
import { Input, Screen, Spot } from "./panel/screen";

/** Of one state, the server lists no more requirements. */
export const MOST_ROWS = 3000;
/** Of the read-only documents that stand for binary and XML files. */
export const READABLE_SCHEME = "eltor";

export type State =
  | "broken"
  | "suspect"
  | "unchecked"
  | "untraced"
  | "unreviewed"
  | "unapproved"
  | "linked"
  | "needs-no-link";

/** An upper end as it was shown. The server refuses a decision whose stamp is out of date. */
export interface Target {
  root: string;
  requirement: string;
  stamp: string;
}

/** A line of a file. A binary model has none. */
export type Place = Spot;

export interface Element {
  /** Of a link, its key; of any other element, its name in listings. */
  id: string;
  name: string;
  kind: string;
  fullName: string;
  place: Place | null;
}

export interface Link extends Element {
  status: string;
  note: string;
  /** False for a link that a file states. */
  removable: boolean;
  approvable: boolean;
  /** Of the tests at and below its lower end. */
  results: string;
  /** Its lower end, if that has links or needs of its own. */
  below: Target | null;
}

export interface Member extends Element {
  confidence: string;
  reasons: string[];
}

export interface Fragment {
  best: boolean;
  confidence: string;
  names: string;
  members: Member[];
}

export interface Summary {
  target: Target;
  label: string;
  state: State;
  text: string;
  headline: string;
  results: string;
  place: Place;
  hasDetail: boolean;
  /** The labels of the suggestion, and its elements' ids. */
  names: string;
  suggested: string[];
  /** The keys of the links that wait for a confirmation, and for this user's approval. */
  unconfirmed: string[];
  unapproved: string[];
  /** The likeliest, where a link is broken. */
  repair: { title: string; decision: Decision } | null;
}

export interface Detail extends Summary {
  links: Link[];
  fragments: Fragment[];
  fixes: Command[];
}

export interface Matches {
  target: Target;
  elements: (Element & { linked: boolean })[];
}

/** Why there is less to see than the user expects, at the place where it is mended. */
export interface Obstacle {
  message: string;
  file: string;
  /** Null if the file is the settings, and there are none yet. */
  place: Place | null;
}

/** A level whose artifacts need links. Its name is empty unless the settings declare levels. */
export interface Level {
  name: string;
  counts: Partial<Record<State, number>>;
  /** Of those that need a link, those that have all that they need. */
  traced: number;
  needed: number;
}

export interface Folder {
  root: string;
  name: string;
  levels: Level[];
  obstacles: Obstacle[];
  /** The files that open as a read-only document, by their URIs. */
  readable: { file: string; document: string; isBinary: boolean }[];
}

export interface Decision {
  target: Target;
  accept?: string[];
  reject?: string[];
  remove?: string[];
  confirm?: string[];
  approve?: string[];
  /** By the key of each broken link, its lower end from now on. */
  repair?: Record<string, string>;
  exempt?: boolean;
  origin?: "hand" | "suggestion";
  why?: string;
}

export interface ReviewStart {
  root: string;
  /** The queue begins here. */
  requirement?: string;
  /** It is limited to this file or read-only document, and to this state. */
  uri?: string;
  state?: State;
}

/** What the accept key and its kin act on. With `changed`, a better ranking has replaced what the user saw. */
export type Shown = Summary & { changed: boolean };

export const status = new NotificationType<{ folders: Folder[] }>("eltor/status");
/** Asks for suggestions in files that are not open, too. */
export const cover = new RequestType<object, null, void>("eltor/cover");
export const requirements = new RequestType<{ root: string; level: string; state: State }, Summary[], void>("eltor/requirements");
export const detail = new RequestType<{ target: Target; search: boolean }, Detail | null, void>("eltor/detail");
export const elements = new RequestType<{ target: Target; query: string }, Matches | null, void>("eltor/elements");
export const picture = new RequestType<{ target: Target }, string | null, void>("eltor/picture");
/** The next in the document that needs review. It is searched first. */
export const following = new RequestType<Place, Summary | null, void>("eltor/following");
/** Tells the server where to search first. Answers null outside a document with requirements. */
export const cursor = new RequestType<Place, { root: string; target: Target | null } | null, void>("eltor/cursor");
export const shown = new RequestType<Place, Shown | null, void>("eltor/shown");

/** One review runs at a time. False if the server has said why it cannot start. */
export const startReview = new RequestType<ReviewStart, boolean, void>("eltor/startReview");
export const reviewInput = new RequestType<Input, null, void>("eltor/reviewInput");
export const endReview = new RequestType<object, null, void>("eltor/endReview");
export const reviewScreen = new NotificationType<Screen>("eltor/reviewScreen");
