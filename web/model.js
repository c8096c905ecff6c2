// The shapes that the server sends. `crates/sapwood-explain/src/explorer/model.rs` declares the same in Rust.

/** @typedef {[start: number, end: number]} Span UTF-8 byte offsets into a source. */

/**
 * @typedef {object} Reply
 * @property {Source[]} sources One for each editor.
 * @property {(PaneData | null)[]} panes `null` where an error in the source leaves nothing to show.
 * @property {Trace} [trace]
 */

/**
 * @typedef {object} Source
 * @property {number[]} tokens The start, end and class of each token, one after another.
 * @property {Finding[]} findings
 */

/** @typedef {{ error: boolean, message: string, help: string | null, span: Span | null }} Finding */

/**
 * @typedef {object} PaneData
 * @property {Note[]} notes
 * @property {[value: string, label: string][]} choices
 * @property {string} chosen
 * @property {string} [svg]
 * @property {TableData} [table]
 */

/** @typedef {{ tone: "plain" | "good" | "bad", text: string }} Note */
/** @typedef {{ columns: Column[], rows: Row[] }} TableData */
/** @typedef {{ heading: string, width: number, style: string }} Column */
/** @typedef {{ cells: string[], spans?: Span[], tone?: string, bar?: number }} Row */

/**
 * As `crates/sapwood-explain/src/steps/mod.rs` declares it.
 * @typedef {object} Trace
 * @property {string} source
 * @property {{ phase: string, title: string }[]} phases
 * @property {Panel[]} panels
 * @property {Step[]} steps
 */

/**
 * @typedef {object} Panel
 * @property {string} title
 * @property {string[]} phases
 * @property {"chips" | "tree" | "table" | "stack" | "grid"} view
 * @property {string} [svg]
 * @property {string[]} [rows]
 * @property {string[]} [columns]
 */

/**
 * @typedef {object} Step
 * @property {string} phase
 * @property {string} text
 * @property {Span} span
 * @property {{ slot: Slot, old?: Item, new?: Item }[]} [changes]
 * @property {Slot[]} [focus]
 * @property {Quiz} [quiz]
 */

/** @typedef {[panel: number, slot: number]} Slot */
/** @typedef {{ cells: string[], span?: Span }} Item */
/** @typedef {{ question: string, options: string[], answer: number }} Quiz */

export {};
