export type Pen = CanvasRenderingContext2D;

export function clip(pen: Pen, x: number, y: number, width: number, height: number, paint: () => void): void {
  pen.save();
  pen.beginPath();
  pen.rect(x, y, width, height);
  pen.clip();
  paint();
  pen.restore();
}

/** Centred on `y`. */
export function text(
  pen: Pen,
  words: string,
  x: number,
  y: number,
  colour: string,
  align: CanvasTextAlign = "left",
): void {
  pen.fillStyle = colour;
  pen.textAlign = align;
  pen.textBaseline = "middle";
  pen.fillText(words, x, y + 0.5);
}
