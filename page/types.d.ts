// What the board sends. docs/api.md describes each member.

interface Problem { code: string; path: string; line: number; message: string }

interface Status {
  state: string;
  reason: string;
  moving: boolean;
  loading: boolean;
  displays: {width: number; height: number; rotate: number}[];
  power: {on: boolean; cause: string};
  content: {path: string; state: string; file: string; next_file: string};
  video: {conversion_count: number; conversions: {path: string; percent: number; running: boolean; plays: boolean}[]};
  problem_details: Problem[];
  version: string;
  temperature_c?: number;
  source?: {state: string; problem: string};
  updates?: {state: string; problem: string};
  system?: {board: string; version: string; packages: string; update?: {state: string; text: string}};
}

interface BoardFile {
  path: string;
  bytes: number;
  kind: string;
  thumbnail?: string;
  caption?: string;
  caption_revision?: string;
  pages?: number;
  seconds?: number;
  used_by?: string;
  left_out?: string;
  checking?: boolean;
  problem?: string;
  problem_code?: string;
}

interface DatedHours { first: string; last: string; hours: string[] }
interface Schedule { days: string[][]; dates: DatedHours[]; from: string; until: string; exclusive: boolean }

interface Settings {
  keys: Record<string, string>;
  schedule: Schedule;
  revision: string;
  problem_details: Problem[];
}

interface Show extends Settings { path: string; state: string; caption?: string; caption_revision?: string }

interface Period { start: number; end: number }
interface Week {
  clock: {date: string; minute: number; timezone: string; trusted: boolean};
  from: string;
  screen: Period[];
  shows: {path: string; periods: Period[]}[];
}

interface Space { name: string; free_bytes: number; file_max_bytes: number; has_previous: boolean }

interface TrashEntry { id: number; path: string; action: string; folder: boolean; files: number; time?: number }
interface Version {
  id: number;
  from: string;
  current: boolean;
  protected: boolean;
  bytes: number;
  missing: number;
  names: string[];
  time?: number;
  restored_from?: number;
}

// The page's own types.

type Child = Node | string | false | null | undefined | 0 | Child[];
interface Remedy { label: string; run: () => unknown }
/** One piece of a view. It is built again only when its data changes. */
interface Part { key: string; data?: unknown; build: () => HTMLElement }

// Debian's libjs-sortable, which index.html loads.
declare const Sortable: typeof import('sortablejs');
