/**
 * The shapes of what the server sends. Whole numbers that can be large travel as text.
 *
 * @typedef {[string, string]} PointText
 * @typedef {[string, string, string, string]} BoxText x, y, width and height
 *
 * @typedef {object} Sketch A small picture of a pattern.
 * @property {string} width In cells.
 * @property {string} height
 * @property {number} columns In the path's units, which are cells unless the pattern is large.
 * @property {number} rows
 * @property {string} path SVG path data.
 *
 * @typedef {object} Palette
 * @property {string} dead
 * @property {string} live
 * @property {string} born
 * @property {string} dying
 * @property {string} grid
 * @property {string[]} heat
 *
 * @typedef {{id: string, name: string, aliases: string[], kind: string, description: string,
 *   sketch: Sketch}} Entry
 * @typedef {{id: string, title: string, section: string, place: string, sketch: Sketch}} Experiment
 *
 * @typedef {object} Library What never changes.
 * @property {Entry[]} patterns
 * @property {Experiment[]} experiments
 * @property {string} welcome The name of the first visit's universe.
 * @property {Record<string, Palette>} palettes By theme.
 * @property {string[]} bands The heat map's labels.
 * @property {Record<string, string>} orientations Names by code.
 * @property {Record<string, string>} rules Rules by common name.
 * @property {number} largest_file In bytes.
 *
 * @typedef {object} Settings
 * @property {number | null} speed Steps a second; null is flat out.
 * @property {number} exponent A step is 2^exponent generations.
 * @property {boolean} stop_after
 * @property {string} steps
 * @property {boolean} stop_boring
 * @property {boolean} stop_all_changed
 * @property {boolean} counting
 * @property {"cells" | "transitions" | "live" | "changed"} layer
 *
 * @typedef {object} Surface
 * @property {string} topology
 * @property {number} width
 * @property {number} height
 * @property {string | null} boundary Null if every edge is glued.
 * @property {[string, string]} edges Past the left and right edges, and the top and bottom ones.
 * @property {[number, number]} shift
 *
 * @typedef {object} Trace Recent populations, with both axes scaled to run from 0 to 1,000.
 * @property {[number, number][]} points
 * @property {PointText} generations The first and last.
 * @property {PointText} populations The least and most.
 *
 * @typedef {object} Status
 * @property {string} generation
 * @property {string} population
 * @property {number} togglings
 * @property {{display: PointText, grid: PointText} | null} toggled
 * @property {string} rule
 * @property {Surface | null} surface Null is the plane.
 * @property {string} summary
 * @property {string} name
 * @property {string} comments
 * @property {boolean} busy Running, or in the midst of a long step.
 * @property {string} stopped Why the last run ended by itself.
 * @property {string | null} undo What undoing would take back.
 * @property {string | null} redo
 * @property {boolean} can_go_back
 * @property {Settings} settings
 * @property {Trace} trace
 *
 * @typedef {object} Explanation
 * @property {PointText} point Where the pointer is.
 * @property {PointText} cell The grid's cell that shows there.
 * @property {{live: boolean, counts: boolean, cell: PointText | null}[]} around As displayed.
 * @property {string} verdict
 * @property {string} reason
 *
 * @typedef {object} Frame The header of a binary message; a byte for each pixel follows it.
 * @property {Status} status
 * @property {number} width
 * @property {number} height
 * @property {string} orientation
 * @property {"density" | "transitions" | "heat"} colours What the bytes mean.
 * @property {number} greatest Of the bytes.
 * @property {BoxText} cells What the picture covers.
 * @property {BoxText | null} land The part of that which is not Desert.
 * @property {BoxText[]} copies The copies of the grid in view, unless they are too many to outline.
 * @property {BoxText | null} bounds Of the live cells, if the display is following them.
 * @property {Explanation | null} explanation
 */
export {};
