import { Grid } from '../tables/grid';
import type { Row } from '../tables/row';

interface CellDefinition {
  /** Its right edge, in twips. */
  edge?: number;
  joinsLeft?: boolean;
  joinsAbove?: boolean;
}

/** RTF has no columns: each row gives its cells' edges, and cells are in one column when their edges meet. */
export class RtfTable {
  private rows: { texts: string[]; cells: CellDefinition[]; isHeader: boolean }[] = [];
  private texts: string[] = [];
  private cells: CellDefinition[] = [];
  private next: CellDefinition = {};
  private isHeader = false;

  /** Takes a control word, if it is one that defines or ends a row. */
  control(word: string, value: number | undefined): void {
    if (word === 'trowd') [this.cells, this.next, this.isHeader] = [[], {}, false];
    else if (word === 'trhdr') this.isHeader = true;
    else if (word === 'clmrg') this.next.joinsLeft = true;
    else if (word === 'clvmrg') this.next.joinsAbove = true;
    else if (word === 'cellx') {
      this.cells.push({ ...this.next, edge: value });
      this.next = {};
    } else if (word === 'row')
      this.rows.push({ texts: this.texts.splice(0), cells: this.cells, isHeader: this.isHeader });
  }

  cell(text: string): void {
    this.texts.push(text);
  }

  /** The rows so far. The table then starts again. */
  take(name: string): Row[] {
    if (this.texts.length > 0) this.control('row', undefined);
    const rows = this.rows.splice(0);
    const edges = [...new Set(rows.flatMap(({ cells }) => cells.map(({ edge = 0 }) => edge)))].sort((a, b) => a - b);
    const columnsTo = new Map<number | undefined, number>();
    let count = 0;
    // Edges within a millimetre or so are the same edge.
    edges.forEach((edge, at) => columnsTo.set(edge, edge - (edges[at - 1] ?? -Infinity) > 60 ? ++count : count));
    // Rows of equal length line up cell by cell, whatever their widths.
    const isRegular = rows.every(({ texts }) => texts.length === rows[0]?.texts.length);
    const grid = new Grid(name);
    for (const { texts, cells, isHeader } of rows) {
      texts.forEach((text, at) => {
        const { edge, joinsLeft, joinsAbove } = cells[at] ?? {};
        const columns = isRegular ? 1 : (columnsTo.get(edge) ?? 0) - (columnsTo.get(cells[at - 1]?.edge) ?? 0);
        if (joinsLeft) grid.extend();
        else grid.cell(text, { columns, continues: joinsAbove });
      });
      grid.endRow({ isHeader });
    }
    return grid.rows;
  }
}
