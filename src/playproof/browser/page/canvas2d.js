// Watches 2D canvases: remembers the text that a game writes, and where, until it is painted over.
{
  const MOST_TEXTS = 200;
  const written = new Map();
  const context = CanvasRenderingContext2D.prototype;

  for (const name of ["fillText", "strokeText"]) {
    probe.wrap(context, name, (original) =>
      function (text, x, y, ...rest) {
        if (this.canvas.isConnected) {
          if (!written.has(this.canvas)) written.set(this.canvas, new Map());
          const size = this.measureText(text), texts = written.get(this.canvas);
          const middle = this.getTransform().transformPoint({
            x: x + (size.actualBoundingBoxRight - size.actualBoundingBoxLeft) / 2,
            y: y + (size.actualBoundingBoxDescent - size.actualBoundingBoxAscent) / 2,
          });
          if (texts.size < MOST_TEXTS) texts.set(String(text), { x: middle.x, y: middle.y, width: size.width });
        }
        return original.call(this, text, x, y, ...rest);
      });
  }

  for (const name of ["clearRect", "fillRect", "drawImage"]) {
    probe.wrap(context, name, (original) =>
      function (...args) {
        const texts = written.get(this.canvas);
        const [width, height] = name === "drawImage" && args.length === 3 ? [args[0].width, args[0].height] : args.slice(-2);
        if (texts?.size && width * height * this.getTransform().a ** 2 > this.canvas.width * this.canvas.height / 3) texts.clear();
        return original.apply(this, args);
      });
  }

  // In software a filter is run over the whole canvas for each image. A clip keeps it to the image, and changes nothing.
  probe.wrap(context, "drawImage", (original) =>
    function (...args) {
      if (args.length < 5 || /none|blur|shadow|url/.test(this.filter)) return original.apply(this, args);
      const bounds = new Path2D(), [x, y, width, height] = args.slice(-4);
      bounds.rect(x - 1, y - 1, width + 2, height + 2);
      this.save();
      this.clip(bounds);
      original.apply(this, args);
      this.restore();
    });

  // Each text with its middle in the window's coordinates.
  probe.canvasTexts = () =>
    [...written].flatMap(([canvas, texts]) => {
      const box = canvas.getBoundingClientRect(), scale = box.width / canvas.width;
      if (!canvas.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return [];
      return [...texts].map(([text, at]) => ({ text, x: box.x + at.x * scale, y: box.y + at.y * box.height / canvas.height, width: at.width * scale }));
    });
}
