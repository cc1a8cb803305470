import { readFileSync } from 'node:fs';
import { init, type WrappedPdfiumModule } from '@embedpdf/pdfium';

/** In points, with y growing upwards. */
export interface Box {
  left: number;
  bottom: number;
  right: number;
  top: number;
}
export type Matrix = [a: number, b: number, c: number, d: number, e: number, f: number];

/** PDFium, compiled to WebAssembly, with the means to read what its functions write through pointers. */
export class Pdfium {
  /** The bare functions, which are many times quicker than the `wrapped` ones but take no strings. */
  readonly call: WrappedPdfiumModule;
  /** Where results are written: `out`, `out + 4` and so on. */
  readonly out: number;
  private readonly heap: { HEAPU8: Uint8Array; HEAPU32: Uint32Array; HEAPF32: Float32Array; HEAPF64: Float64Array };

  private constructor(readonly wrapped: WrappedPdfiumModule) {
    this.call = wrapped.pdfium.wasmExports as unknown as WrappedPdfiumModule;
    this.heap = wrapped.pdfium as unknown as Pdfium['heap'];
    this.out = wrapped.pdfium.wasmExports.malloc(64);
  }

  static async load(): Promise<Pdfium> {
    const wrapped = await init({ wasmBinary: readFileSync(require.resolve('@embedpdf/pdfium/pdfium.wasm')) });
    wrapped.PDFiumExt_Init();
    return new Pdfium(wrapped);
  }

  float(index: number): number {
    return this.heap.HEAPF32[this.out / 4 + index] ?? 0;
  }

  double(index: number): number {
    return this.heap.HEAPF64[this.out / 8 + index] ?? 0;
  }

  whole(index: number): number {
    return this.heap.HEAPU32[this.out / 4 + index] ?? 0;
  }

  /** An FS_RECTF. */
  box(): Box {
    const [x1, y1, x2, y2] = [this.float(0), this.float(1), this.float(2), this.float(3)];
    return { left: Math.min(x1, x2), bottom: Math.min(y1, y2), right: Math.max(x1, x2), top: Math.max(y1, y2) };
  }

  matrix(): Matrix {
    return [this.float(0), this.float(1), this.float(2), this.float(3), this.float(4), this.float(5)];
  }

  /** A view, valid until PDFium next allocates. */
  bytes(pointer: number, length: number): Buffer {
    return Buffer.from(this.heap.HEAPU8.buffer, pointer, length);
  }

  allocate(length: number): { pointer: number; free: () => void } {
    const { malloc, free } = this.wrapped.pdfium.wasmExports;
    const pointer = malloc(length);
    return { pointer, free: () => free(pointer) };
  }

  /** From a function that gives the length when it has no buffer, and fills one that it is given. */
  string(fill: (pointer: number, length: number) => number, encoding: 'utf16le' | 'latin1' = 'utf16le'): string {
    const length = fill(0, 0);
    const { pointer, free } = this.allocate(length);
    fill(pointer, length);
    const text = this.bytes(pointer, length).toString(encoding).replace(/\0$/, '');
    free();
    return text;
  }
}

export function boxAround(boxes: Box[]): Box {
  const all = { left: Infinity, bottom: Infinity, right: -Infinity, top: -Infinity };
  for (const { left, bottom, right, top } of boxes) {
    all.left = Math.min(all.left, left);
    all.bottom = Math.min(all.bottom, bottom);
    all.right = Math.max(all.right, right);
    all.top = Math.max(all.top, top);
  }
  return all;
}

export function transformed({ left, bottom, right, top }: Box, [a, b, c, d, e, f]: Matrix): Box {
  return {
    left: Math.min(a * left, a * right) + Math.min(c * bottom, c * top) + e,
    right: Math.max(a * left, a * right) + Math.max(c * bottom, c * top) + e,
    bottom: Math.min(b * left, b * right) + Math.min(d * bottom, d * top) + f,
    top: Math.max(b * left, b * right) + Math.max(d * bottom, d * top) + f,
  };
}

export function holdsCentre(outer: Box, { left, bottom, right, top }: Box): boolean {
  const [x, y] = [(left + right) / 2, (bottom + top) / 2];
  return x >= outer.left && x <= outer.right && y >= outer.bottom && y <= outer.top;
}

export function shared(a: Box, b: Box): Box {
  return {
    left: Math.max(a.left, b.left),
    bottom: Math.max(a.bottom, b.bottom),
    right: Math.min(a.right, b.right),
    top: Math.min(a.top, b.top),
  };
}

export function areaOf({ left, bottom, right, top }: Box): number {
  return Math.max(0, right - left) * Math.max(0, top - bottom);
}
