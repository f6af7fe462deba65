// Blocks of cells as spreadsheets put them on the clipboard: tabs between cells, and quotes round a cell with a line break.

/** @param {string[][]} rows */
function blockText(rows) {
  /** @param {string} cell */
  const quoted = (cell) => (/[\t\n]|^"/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  return rows.map((row) => row.map(quoted).join("\t")).join("\n");
}

/** @param {string} text */
function parseBlock(text) {
  /** @type {string[][]} */
  const rows = [[]];
  const lines = `${text.replace(/\r\n?/g, "\n").replace(/\n$/, "")}\n`;
  for (const [, quoted, plain, end] of lines.matchAll(/(?:"((?:[^"]|"")*)"|([^\t\n]*))([\t\n])/gy)) {
    rows.at(-1)?.push(quoted?.replaceAll('""', '"') ?? plain.trim());
    if (end === "\n") rows.push([]);
  }
  return rows.slice(0, -1);
}
