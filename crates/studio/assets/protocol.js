// The types of src/protocol.rs, which says what each of them means.

/** @typedef {{field: string, text: string}} Edit */
/** @typedef {{document: string, revision: number, edits: Edit[]}} Draft */
/** @typedef {[number, string][]} Army */
/** @typedef {{severity: string, text: string, field: string | null, offset: number | null}} Problem */
/** @typedef {{document: string, name: string, about: string, is_example: boolean}} Choice */
/** @typedef {{name: string, base64: string}} Download */
/** @typedef {{family: string, about: string, is_percentage: boolean, names: string[]}} MetricFamily */
/** @typedef {{index: number, title: string, html: string | null, is_measured: boolean}} SectionView */

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {string} saved
 * @property {string | null} baseline
 * @property {boolean} is_given
 * @property {string} about
 * @property {string[]} options
 */

/**
 * @typedef {object} DocumentView
 * @property {string} document
 * @property {string} identity
 * @property {string} name
 * @property {number} revision
 * @property {string} game
 * @property {boolean} is_file
 * @property {boolean} has_moved
 * @property {Problem[]} unreadable
 * @property {{heading: string, stat: string}[]} columns
 * @property {{name: string, label: string, cells: (Field | null)[]}[]} kinds
 * @property {Field[]} model
 * @property {Field[]} rules
 */

/**
 * @typedef {object} Checked
 * @property {Problem[]} problems
 * @property {Record<string, string>} values
 * @property {[string, number][]} prices
 * @property {string[] | null} doubts
 * @property {string[]} unused
 */

/**
 * @typedef {{type: "prices", edits: Edit[], note: string}
 *   | {type: "points", field: string, values: string[]}
 *   | {type: "armies", armies: Army[]}
 *   | {type: "proposal", edits: Edit[], is_met: boolean}} Offer
 */

/**
 * @typedef {object} ResultView
 * @property {number} id
 * @property {boolean} is_finished
 * @property {string} title
 * @property {string[]} findings
 * @property {string[] | null} baseline_findings
 * @property {SectionView[]} sections
 * @property {Problem[]} warnings
 * @property {string | null} command
 * @property {boolean} has_battles
 * @property {Offer | null} offer
 */

/**
 * @typedef {{name: "matchups", armies: Army[]}
 *   | {name: "compare"}
 *   | {name: "sweep", field: string, values: string, metric: string | null, armies: Army[]}
 *   | {name: "counter", against: Army, budget: number}
 *   | {name: "tune", vary: string[][], goals: string[][], armies: Army[]}} Question
 */

/**
 * `offline` is the page's own. It stands for a server that did not answer.
 * @typedef {{type: "start", document: string | null, choices: Choice[], upload_limit: number}
 *   | {type: "document"} & DocumentView
 *   | {type: "polled", revision: number, running: number}
 *   | {type: "checked"} & Checked
 *   | {type: "metrics", metrics: MetricFamily[]}
 *   | {type: "progress", done: number, total: number}
 *   | {type: "result"} & ResultView
 *   | {type: "html", html: string}
 *   | {type: "download"} & Download
 *   | {type: "saved", written: string[], downloads: Download[], notes: string[]}
 *   | {type: "problems", problems: Problem[]}
 *   | {type: "outdated"}
 *   | {type: "offline"}} Reply
 */
