// Generated from the Rust source by `npm run types`.

export type CacheMode = 'off' | 'verify' | 'watch'

export interface CacheStats {
  /** Memory that the cache holds. */
  bytes: number
  /** Files that it has signatures for, and the size of their text. */
  files: number
  textBytes: number
  watchedDirectories: number
  /** Reads that it has saved since it was last cleared. */
  filesRuledOut: number
}

/** Reports what this build and this machine can do. */
export declare function capabilities(): Promise<Capabilities>

export interface Capabilities {
  version: string
  /** The Rust target that the binary was built for. */
  target: string
  /** Languages with a built-in parser. */
  languages: Array<string>
  /** The version of a usable Universal Ctags on `PATH`. */
  ctags?: string
}

export interface ChangedFile {
  path: string
  status: ChangeStatus
  /** The path that a renamed file had. */
  from?: string
  /** Absent where git has no changed lines to count, as for an untracked file. */
  linesAdded?: number
  linesRemoved?: number
  /** Of a new file, the outermost ones. Absent if the file was not parsed. */
  symbols?: Array<ChangedSymbol>
}

export interface ChangedSymbol {
  status: 'modified' | 'added' | 'deleted'
  /** A deleted one has the lines that it had in the merge base. */
  symbol: SymbolRange
}

export type ChangeStatus = 'modified' | 'added' | 'untracked' | 'renamed' | 'deleted'

/** Drops every snapshot and the cache. Old cursors then fail. */
export declare function clear(): void

export interface ContextLine {
  path: string
  line: number
  text: string
}

/** Gives another page of an earlier search, without searching again. */
export declare function cursor(options: CursorOptions, signal?: AbortSignal | undefined | null): Promise<Page>

export interface CursorOptions {
  cursor: string
  /** `summary` gives the next files; otherwise matches are listed. */
  mode?: Mode
  /** List only this file's or directory's matches. */
  path?: string
  /** The same for up to 20 paths. */
  paths?: Array<string>
  /** These three choose among the search's files, as they do in `search`. */
  glob?: string | string[]
  exclude?: string | string[]
  type?: string | string[]
  limit?: number
  context?: number
  before?: number
  after?: number
  raw?: boolean
  /** If given, it must be the pattern that the cursor came from. */
  pattern?: string
  /** The caller's own lines for the model, added to the text within its size limit. */
  notes?: Array<string>
}

export interface Definition {
  /** Absent if its line is no match, as when the search was for a qualified name. */
  index?: number
  path: string
  symbol: SymbolRange
}

export interface FileCount {
  path: string
  count: number
}

/** Finds files by name. */
export declare function glob(options: GlobOptions, signal?: AbortSignal | undefined | null): Promise<GlobResult>

export interface GlobOptions {
  pattern: string
  cwd?: string
  path?: string
  /** List ignored files too. Default: true. */
  noIgnore?: boolean
  /** Default: 100. */
  limit?: number
  /** Repair the pattern and path, and suggest existing paths for a missing one. */
  assist?: boolean
  cache?: CacheMode
  cacheMaxBytes?: number
  /** The `name` of a `prepare` call whose checks this call may rely on. */
  prepared?: string
  extraRoots?: Array<string>
  /** Where the user sets `extraRoots` in the calling program. A refusal quotes it. */
  extraRootsHint?: string
  timeoutMs?: number
  graceMs?: number
  /** When paths are left out, write them all to a private temporary file. */
  spill?: boolean
  /** The caller's own lines for the model, added to the text within its size limit. */
  notes?: Array<string>
}

export interface GlobResult {
  text: string
  /** By modification time, oldest first. */
  paths: Array<string>
  totalFiles: number
  /** False when `paths` leaves files out. */
  complete: boolean
  /** The first few directories or files that could not be read. */
  unread?: Array<string>
  spillPath?: string
}

/** Gives the function, method or type around a line or a match, or a file's outline. */
export declare function inspect(options: InspectOptions, signal?: AbortSignal | undefined | null): Promise<InspectResult>

export interface Inspection {
  /** The entry's place in the request, from 1. */
  position: number
  status: InspectionStatus
  structure: Structure
  path: string
  line?: number
  matchIndex?: number
  symbol?: SymbolRange
  range?: ReturnedRange
  /** The file's symbols, for `{path}` alone. */
  outline?: Array<SymbolRange>
  /** For an outline: the lines that did not parse, where symbols may be missing. */
  unparsed?: Array<LineRange>
  /** The arguments that fetch a deferred entry, or the rest of a cut one. */
  retry?: InspectOptions
  error?: string
}

export type InspectionStatus = 'returned' | 'deferred' | 'error'

/** One form a call: `{path, line}`, `{path}`, `{targets}`, `{symbol}`, `{cursor, matchIndex}` or `{cursor, matchIndices}`. */
export interface InspectOptions {
  /** The definitions of these names, such as `resize`, `HashMap.resize` or `Stack::push`. */
  symbol?: string | string[]
  /** Without `line`, gives the file's outline. With `symbol`, it says where to look. */
  path?: string
  line?: number
  /** Up to five. With `assist`, later ones are named in the reply. */
  targets?: Array<Target>
  cursor?: string
  matchIndex?: number
  /** Up to five. */
  matchIndices?: Array<number>
  /** As in `search`. A cursor keeps that of its search. */
  encoding?: string
  cwd?: string
  extraRoots?: Array<string>
  /** Where the user sets `extraRoots` in the calling program. A refusal quotes it. */
  extraRootsHint?: string
  /** Take places such as `a.ts:12`, stack frames and directories, repair paths, and name symbols in full. */
  assist?: boolean
  /** A shell command that takes places as its arguments. The text then gives each follow-up as that command. */
  command?: string
  /** For `symbol` and directories, as in `search`. */
  cache?: CacheMode
  cacheMaxBytes?: number
  /** The `name` of a `prepare` call whose checks this call may rely on. */
  prepared?: string
  timeoutMs?: number
  graceMs?: number
  /** The caller's own lines for the model, added to the text within its size limit. */
  notes?: Array<string>
}

export interface InspectResult {
  text: string
  /** False when any entry was deferred or failed, or is an outline with lines that did not parse. */
  complete: boolean
  inspections: Array<Inspection>
}

export interface LineRange {
  startLine: number
  endLine: number
}

/** Ranks the places that plain words are most likely about. */
export declare function locate(options: LocateOptions, signal?: AbortSignal | undefined | null): Promise<LocateResult>

export interface LocateOptions {
  /** A question, an issue's title or a few names, in plain words. */
  about: string
  cwd?: string
  path?: string
  paths?: Array<string>
  glob?: string | string[]
  exclude?: string | string[]
  type?: string | string[]
  hidden?: boolean
  noIgnore?: boolean
  /** Files to return, 1 to 50. Without it there are 5, and the text has the first one's code. */
  limit?: number
  /** Repair paths and globs, and suggest existing paths for a missing one. */
  assist?: boolean
  cache?: CacheMode
  cacheMaxBytes?: number
  /** The `name` of a `prepare` call whose checks this call may rely on. */
  prepared?: string
  extraRoots?: Array<string>
  /** Where the user sets `extraRoots` in the calling program. A refusal quotes it. */
  extraRootsHint?: string
  timeoutMs?: number
  graceMs?: number
  /** The caller's own lines for the model, added to the text within its size limit. */
  notes?: Array<string>
}

export interface LocateResult {
  text: string
  /** The best first. This is a ranking: other files may have the words too. */
  files: Array<RankedPlace>
  filesSearched: number
  skipped: Skipped
}

export interface Match {
  /** The match's number in its search, from 1. */
  index: number
  path: string
  line: number
  /** The line without its ending, or an excerpt of a long one. */
  text: string
  /** Occurrences, as UTF-16 offsets into the whole line. */
  ranges: Array<Occurrence>
  /** Present when `text` is an excerpt: its offset in the line, in the unit of `ranges`. */
  excerptStart?: number
  /** True when the line is not valid UTF-8, so that offsets count bytes. */
  byteOffsets?: boolean
  /** With `changed`: true if the line is new or altered. */
  changed?: boolean
}

export type Mode = 'auto' | 'summary' | 'matches'

export interface Occurrence {
  start: number
  end: number
}

/** How the user turns each option on in the calling program, such as `-i`. Advice quotes it. */
export interface OptionHints {
  noIgnore?: string
  hidden?: string
  ignoreCase?: string
}

/** `best` puts the likeliest files first. `count` lists matches by path, and summarises files by count. */
export type Order = 'best' | 'count'

export interface Page {
  /** Ready to hand to a model. Empty with `raw`. */
  text: string
  mode: 'summary' | 'matches'
  /** Matching lines in the whole search. */
  totalMatches: number
  totalFiles: number
  /** False when the search stopped early, or kept only some of its matches. */
  complete: boolean
  partialReason?: 'SEARCH_RAW_OUTPUT_OVERFLOW' | 'SEARCH_MATCH_LIMIT' | 'SEARCH_STOPPED_EARLY'
  /** The files on this page, each with its count in the whole search. */
  files: Array<FileCount>
  /** The matches on this page; in a summary, the samples. */
  matches: Array<Match>
  /** With `raw` and `context`: the lines around the matches. */
  context?: Array<ContextLine>
  /** Absent when nothing matched, and on the last page of matches that `cursor` returns. */
  cursor?: string
  /** Whether more matches follow this page or, in a summary, more files. */
  hasMore: boolean
  filesSearched: number
  searchedPaths: Array<string>
  skipped: Skipped
  /** The first ten paths that `skipped` counts as `unreadable` or `tooLarge`. */
  unread?: Array<string>
  /** The first ten files that are not UTF-8 where the pattern might match. `encoding` reads them. */
  notUtf8?: Array<string>
  /** The first ten notebooks that match in their outputs or metadata. `encoding` searches those too. */
  notebookOutputs?: Array<string>
  /** On a very long line this is a lower bound. */
  occurrenceRangesOmitted: number
  occurrenceMatchesTruncated: number
  /** Files on this page whose context is missing because they changed after the search. */
  sourceUnverifiedFileCount: number
  /** Present when `assist` ran something other than the pattern as written. */
  reinterpretation?: Reinterpretation
  /** Where the searched name is defined, with `assist`. */
  definitions?: Array<Definition>
  /** With `changed` and no pattern: what happened to each of `files`. */
  changes?: Array<ChangedFile>
  spillPath?: string
  baseline?: TextSize
}

export interface PlaceLine {
  line: number
  /** Without its indentation. `…` marks where a long one was cut. */
  text: string
}

/**
 * Checks and indexes the files below `cwd` ahead of a call whose pattern is not known yet. A call that gives
 * its name as `prepared`, within 5 s, repeats none of the checks, and so may miss a change that was made since.
 */
export declare function prepare(options: PrepareOptions, signal?: AbortSignal | undefined | null): Promise<null>

export interface PrepareOptions {
  /** Any string that is not used again. Later calls give it as `prepared`. */
  name: string
  cwd?: string
  hidden?: boolean
  noIgnore?: boolean
  cache?: CacheMode
  cacheMaxBytes?: number
}

export interface Progress {
  filesSearched: number
  matches: number
}

/** The best place in one file. `inspect` takes its `path` and `line`. */
export interface RankedPlace {
  path: string
  line: number
  symbol?: SymbolRange
  /** One or two that have the words, or none if only the path has them. */
  lines: Array<PlaceLine>
  /** In the best three files, up to two other functions that are nearly as likely. */
  others: Array<SymbolRange>
}

export interface Reinterpretation {
  kind: 'repaired' | 'literal' | 'multiline' | 'ignoreCase'
  /** The regex that was really run. */
  pattern: string
}

/** Deletes the files that `spill` has written. */
export declare function removeSpills(): void

export interface ReturnedRange {
  startLine: number
  endLine: number
  /** Lines of the symbol that were left out before and after the range. */
  omittedBefore: number
  omittedAfter: number
  /** Lines shown as excerpts. */
  clippedLines: number[]
}

/** Finds the lines that match a pattern. `onProgress` is called twice a second, after the first. */
export declare function search(options: SearchOptions, signal?: AbortSignal | undefined | null, onProgress?: ((progress: Progress) => void) | undefined | null): Promise<Page>

export interface SearchOptions {
  /**
   * A Rust regex, as in ripgrep. Lookaround and backreferences work too.
   * It may be left out only with `changed`, to list the changed files and symbols.
   */
  pattern?: string
  /** Up to 16 further patterns. Only files that hold a match of each are searched. */
  also?: string | string[]
  /** Search only files that differ from the merge base with this git revision. `true` means `"HEAD"`. */
  changed?: string | boolean
  /** Paths in and out are relative to it. Default: the process's. */
  cwd?: string
  /** A file or directory to search. Default: `.` */
  path?: string
  paths?: Array<string>
  /** Search only the files that match one of these globs. */
  glob?: string | string[]
  /** Leave out the files and directories that match one of these globs. */
  exclude?: string | string[]
  /** A ripgrep file type, a language's name or a bare extension. */
  type?: string | string[]
  literal?: boolean
  word?: boolean
  /** A match may span lines; each of them counts as a matching line. */
  multiline?: boolean
  /** Forces case to be ignored or not. Unset, `smartCase` decides. */
  ignoreCase?: boolean
  /** Ignore case unless the pattern has a capital. Default: true. */
  smartCase?: boolean
  /** Search dot files. Default: true. */
  hidden?: boolean
  noIgnore?: boolean
  /** Read every file in this encoding, such as `gbk`, unless it has a BOM. Default: UTF-8. */
  encoding?: string
  /** Lines before and after each match, 0 to 20. */
  context?: number
  /** Lines before each match, 0 to 200. It wins over `context`. */
  before?: number
  /** Lines after each match, 0 to 200. It wins over `context`. */
  after?: number
  /** Default: `best` with `assist`, unless `raw` is set, and otherwise `count`. */
  order?: Order
  /** Matches on a page, 1 to `maxLimit`. Default: as many as fit. */
  limit?: number
  /** The ceiling of `limit`. Default: 100. */
  maxLimit?: number
  mode?: Mode
  /** Size, in characters ÷ 4, up to which `auto` lists every match. Default: 2000. */
  tokenBudget?: number
  /** For programs: no text, no clipping, up to 50,000 matches on a page. */
  raw?: boolean
  /** Stop once this many lines match. Totals become lower bounds. */
  stopAfter?: number
  /** Repair the request, explain an empty result, rank, and add symbols, definitions and likely code. */
  assist?: boolean
  cache?: CacheMode
  /** Default: 256 MiB. */
  cacheMaxBytes?: number
  /** The `name` of a `prepare` call whose checks this call may rely on. */
  prepared?: string
  /** Directories outside `cwd` that may be searched. */
  extraRoots?: Array<string>
  /** Where the user sets `extraRoots` in the calling program. A refusal quotes it. */
  extraRootsHint?: string
  /** Default: 30000. */
  timeoutMs?: number
  /** How long a cancelled call waits for a worker that is stuck in the kernel. Default: 3000. */
  graceMs?: number
  /** Matching lines that the snapshot keeps. Three times as many files keep a count. Default: 50000. */
  maxKeptLines?: number
  /** Bytes of matching lines that the snapshot keeps. Default: 20 MiB. */
  maxKeptBytes?: number
  /** A longer line is kept as an excerpt, unless `raw` is set. Default: 2000. */
  maxLineBytes?: number
  /** When the first page leaves matches out, write them all to a private temporary file. */
  spill?: boolean
  /** Write `path:line:column: text` lines, with no match numbers, cursor or symbols. */
  concise?: boolean
  /** With `false`, the text names no cursor or match number, for a reader who cannot send one. */
  followUps?: boolean
  optionHints?: OptionHints
  /** Also measure what Pi's own `grep` would have printed for these matches. */
  baseline?: boolean
  /** The caller's own lines for the model, added to the text within its size limit. */
  notes?: Array<string>
}

/** What was met and not searched, by reason. An ignored or hidden directory counts once. */
export interface Skipped {
  ignored: number
  hidden: number
  binary: number
  symlink: number
  /** FIFOs, sockets and devices. */
  special: number
  unreadable: number
  /** Past the limit on a line's length, on nesting or on backtracking. */
  tooLarge: number
}

/** Reports the memory that snapshots and the cache hold. */
export declare function stats(): Stats

export interface Stats {
  snapshots: number
  snapshotBytes: number
  cache: CacheStats
}

/** Whether a symbol was proven and, if not, why. */
export type Structure = 'found' | 'inferred' | 'linesAsked' | 'directory' | 'notFound' | 'noProvider' | 'noEnclosingSymbol' | 'parseError' | 'fileTooLarge' | 'sourceUnavailable' | 'sourceChanged'

export interface SymbolRange {
  name: string
  /** With `assist`: the name with its owner and what it is nested in, such as `Suite.test_x > index`. */
  qualifiedName?: string
  /** With `assist`: the head of its declaration, on one line. */
  signature?: string
  kind: string
  startLine: number
  endLine: number
}

export interface Target {
  path: string
  /** Without it, the file's outline. */
  line?: number
  /** Gives exactly the lines from `line` to this one, instead of the symbol around `line`. */
  endLine?: number
}

export interface TextSize {
  /** UTF-16 code units, as JavaScript counts them. */
  characters: number
  /** UTF-8 bytes. */
  bytes: number
}

export declare namespace internal {
  /** For tests: resolves when what finished calls have read is indexed, unless another call is running. */
  export function indexed(): Promise<void>
  /** For tests: sets the time from the end of a call to the start of indexing. */
  export function setIndexDelay(milliseconds: number): void
  /** For tests: shortens the time for which a file must be unchanged before the cache trusts it. */
  export function setSettleTime(milliseconds: number): void
}

export declare namespace jobs {
  export class Job {
    status(): jobs.Status
    /** The last `bytes` of output. */
    tail(bytes: number): jobs.Excerpt
    /** A foreground job's whole output up to 1 MiB; beyond that, its two ends around a marker. */
    bothEnds(): jobs.Excerpt
    /** Frees an ended job's output now, since the garbage collector does not know its size. */
    releaseOutput(): void
    /** Writes the log, if the amount of output has not started one already. */
    startLog(): Promise<void>
    markReported(): void
    markShellExitReported(): void
    /** Resolves once the job has ended, or its shell has and that is not yet reported. */
    resultReady(): Promise<void>
    ended(): Promise<void>
    /** Kills the tree at once. `ended` tells when it is gone. */
    abort(): void
    /**
     * TERM, then KILL after `graceMs`. Resolves once the tree is gone, even what an ended job left
     * running.
     */
    kill(graceMs: number): Promise<void>
  }
  /** Owns jobs. Those still running are killed when it is collected, or its thread exits. */
  export class Supervisor {
    constructor()
    start(launch: jobs.Launch): Promise<jobs.Job>
    /** Gives the job an id, a log and a sidecar. From here on its memory holds only `tailBytes`. */
    moveToBackground(job: jobs.Job, tailBytes: number): Promise<void>
    backgroundJobs(): Array<jobs.Job>
    /** The directories and single logs that a conversation may read. This touches no file. */
    readableLogs(conversation: string): Array<string>
    /** Adds to `readableLogs` what a conversation has been told of another's logs. */
    allowReading(conversation: string, path: string): void
    /**
     * Takes over the jobs that earlier hosts left for this conversation or `cwd`, and removes old
     * directories.
     */
    recover(logRoot: string, conversation: string, cwd: string, tailBytes: number): Promise<void>
    /** Stops the jobs of one conversation, or of all, and resolves once they are gone. */
    quit(graceMs: number, conversation?: string | undefined | null): Promise<void>
    /** Kills every job, blocking briefly. For an `exit` listener. */
    killAll(): void
  }
  /** Part of a job's output, with the totals of all of it. */
  export interface Excerpt {
    text: string
    clipped: boolean
    totalBytes: number
    totalLines: number
    lastLineBytes: number
  }
  export interface Launch {
    program: string
    args: Array<string>
    /** For a shell that reads its command from stdin. Otherwise stdin is closed. */
    input?: string
    cwd: string
    env: Record<string, string>
    /** The command as people and the model know it. */
    command: string
    conversation: string
    timeoutMs?: number
    /** The caller asked for a job, rather than waiting for the command. */
    background?: boolean
    logRoot: string
    logMaxBytes: number
  }
  export interface Status {
    /** Set once in the background. */
    id?: string
    conversation: string
    command: string
    pid: number
    running: boolean
    durationMs: number
    /** The shell's, once it has exited. With neither this nor `signal`, its status is unknown. */
    exitCode?: number
    signal?: number
    stoppedBy?: jobs.StopReason
    /** Set if processes have outlived the shell. The job runs while they do. */
    shellExitedAfterMs?: number
    /** The shell's exit has been reported, and what it left is a daemon that nobody waits for. */
    onlyDaemonsLeft: boolean
    /** The host quit and left processes running. */
    leftRunning: boolean
    /** A stop could not confirm that every process is gone. */
    survivors: boolean
    /** A process that outlived the shell was still printing when the log was closed. */
    outputCut: boolean
    /** The conversation has the result, or does not want it. */
    reported: boolean
    /** The conversation has yet to hear that the job has ended, or that its shell has. */
    hasUnreportedResult: boolean
    logPath?: string
    /** Why the log is missing or stops early. */
    logError?: string
    logHasGap: boolean
  }
  export type StopReason = 'timeout' | 'abort' | 'kill' | 'quit'
}
