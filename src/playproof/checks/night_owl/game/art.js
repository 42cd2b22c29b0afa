// The pictures of Night Owl. Each is painted once, on a canvas of its own.
const paint = (width, height, draw) => {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  draw(canvas.getContext("2d"));
  return canvas;
};

const fill = (pen, colour, path) => {
  pen.fillStyle = colour;
  pen.fill(new Path2D(path));
};

const oval = (pen, colour, x, y, across, down = across) => {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.ellipse(x, y, across, down, 0, 0, 2 * Math.PI);
  pen.fill();
};

const glowing = (colour, path) =>
  paint(64, 64, (pen) => {
    Object.assign(pen, { shadowColor: colour, shadowBlur: 12 });
    fill(pen, colour, path);
  });

export const sky = (top, bottom) =>
  paint(1280, 720, (pen) => {
    const shade = pen.createLinearGradient(0, 0, 0, 720);
    shade.addColorStop(0, top);
    shade.addColorStop(1, bottom);
    fill(pen, shade, "M0 0H1280V720H0z");
    for (let n = 1; n < 140; n++) oval(pen, "#ffffff55", n * n * 37 % 1280, n * n * n * 11 % 560, 0.8 + n % 3 / 2);
    fill(pen, "#141a4599", "M0 600Q170 490 380 585T820 560T1280 570V720H0z");
    fill(pen, "#0b1030", "M0 670Q300 600 640 665T1280 640V720H0z");
    for (let n = 0; n < 26; n++) {
      const x = n * 51 + n * n * 7 % 30, tall = 70 + n * n * 13 % 55;
      fill(pen, "#0b1030", `M${x} ${690 - tall}l16 ${tall * 0.4}h-8l18 ${tall * 0.6}h-52l18 ${-tall * 0.6}h-8z`);
    }
  });

export const pictures = {
  owl: paint(96, 72, (pen) => {
    fill(pen, "#a9693a", "M30 30Q10 16 0 26Q6 54 32 54zM66 30Q86 16 96 26Q90 54 64 54z");
    fill(pen, "#c98a4b", "M26 2l16 12h12l16-12v28H26z");
    oval(pen, "#c98a4b", 48, 40, 26, 30);
    oval(pen, "#f6e0b8", 48, 53, 16, 15);
    for (const x of [37, 59]) {
      oval(pen, "#fffaf0", x, 27, 11);
      oval(pen, "#22182e", x, 28, 5);
    }
    fill(pen, "#ffb52e", "M43 35h10l-5 10z");
  }),
  bat: paint(72, 40, (pen) => {
    fill(pen, "#0a0718", "M0 8Q16 2 28 14l2-10 6 7 6-7 2 10Q56 2 72 8q-8 6-7 16q-10-4-15 6q-8-2-14 9q-6-11-14-9q-5-10-15-6q1-10-7-16z");
    for (const x of [32, 40]) oval(pen, "#ff6b81", x, 18, 2.5);
  }),
  star: glowing("#ffd95a", "M32 10l6.5 14.5 15.5 1.5-11.5 10.5 3.5 15.5-14-8-14 8 3.5-15.5L10 26l15.5-1.5z"),
  moon: glowing("#d9f3ff", "M36 10a22 22 0 1 0 17 30a17 17 0 0 1-17-30z"),
};
