// Draws the plane: the training points, a few boundaries drawn from the posterior, and their vote as shading.
// picture.py says how the numbers are packed.

/**
 * @typedef {{ across: number[][], down: number[][], draws: number, prior: string }} Basis
 * @typedef {{ width: number, classes: string[][] }} Points
 * @typedef {{ circles: string, triangles: string, paper: string, ink: string }} Colours
 */

/** @param {string} text */
export function parseNumbers(text) {
  return Float32Array.from(text ? text.split(",") : [], Number);
}

/**
 * A classifier's score at every corner of the picture's cells, row by row. Each feature is a factor of x times a
 * factor of y, so the sum over y's factors is taken once for a whole row.
 * @param {Basis} basis
 * @param {Float32Array} weights
 */
function scores({ across, down }, weights) {
  const values = new Float32Array(across.length * down.length);
  const factorsOfX = across[0].length;
  const factorsOfY = down[0].length;
  const row = new Float32Array(factorsOfX);
  down.forEach((factors, y) => {
    row.fill(0);
    for (let k = 0; k < weights.length; k++) row[Math.floor(k / factorsOfY)] += weights[k] * factors[k % factorsOfY];
    for (let x = 0; x < across.length; x++) {
      let sum = 0;
      for (let i = 0; i < factorsOfX; i++) sum += row[i] * across[x][i];
      values[y * across.length + x] = sum;
    }
  });
  return values;
}

/**
 * Where the score is zero, by marching squares: each cell's corners are a, b, c and d, clockwise from the top left.
 * @param {Float32Array} score
 * @param {number} columns
 */
function boundary(score, columns) {
  const path = new Path2D();
  for (let y = 0; y < score.length / columns - 1; y++) {
    for (let x = 0; x < columns - 1; x++) {
      const at = y * columns + x;
      const a = score[at];
      const b = score[at + 1];
      const c = score[at + columns + 1];
      const d = score[at + columns];
      const allPositive = a > 0 && b > 0 && c > 0 && d > 0;
      const nonePositive = a <= 0 && b <= 0 && c <= 0 && d <= 0;
      if (allPositive || nonePositive) continue;
      const crossings = [];
      if (signsDiffer(a, b)) crossings.push([x + a / (a - b), y]);
      if (signsDiffer(b, c)) crossings.push([x + 1, y + b / (b - c)]);
      if (signsDiffer(c, d)) crossings.push([x + d / (d - c), y + 1]);
      if (signsDiffer(d, a)) crossings.push([x, y + a / (a - d)]);
      for (let i = 0; i < crossings.length; i += 2) {
        path.moveTo(crossings[i][0], crossings[i][1]);
        path.lineTo(crossings[i + 1][0], crossings[i + 1][1]);
      }
    }
  }
  return path;
}

/**
 * @param {number} first
 * @param {number} second
 */
function signsDiffer(first, second) {
  return first > 0 ? second <= 0 : second > 0;
}

/**
 * @param {number} width
 * @param {number} height
 */
function newLayer(width, height) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/** @param {string} hex such as #5646c9 */
function redGreenBlue(hex) {
  return [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
}

/**
 * Each draw votes, and so does its mirror image about the mean, which is as likely: the prior's tie is then exact.
 * @param {Float32Array} mean the mean's scores
 * @param {Float32Array[]} spreads each draw's scores, less the mean's
 * @param {number} columns
 * @param {Colours} colours
 */
function shading(mean, spreads, columns, colours) {
  const context = newLayer(columns, mean.length / columns);
  const image = context.createImageData(columns, mean.length / columns);
  const positive = redGreenBlue(colours.circles);
  const negative = redGreenBlue(colours.triangles);
  for (let at = 0; at < mean.length; at++) {
    const fromZero = Math.abs(mean[at]);
    if (fromZero === 0) continue;
    // A pair both vote with the mean if they are nearer to it than it is to zero, and otherwise cancel.
    let margin = 0;
    for (const spread of spreads) {
      const fromMean = Math.abs(spread[at]);
      const softStep = 0.5 + (2 * (fromZero - fromMean)) / (fromZero + fromMean);
      margin += Math.max(0, Math.min(1, softStep));
    }
    image.data.set(mean[at] > 0 ? positive : negative, 4 * at);
    image.data[4 * at + 3] = (255 * margin) / spreads.length;
  }
  context.putImageData(image, 0, 0);
  return context.canvas;
}

/**
 * Circles and triangles, smaller as they grow in number.
 * @param {HTMLCanvasElement} canvas
 * @param {Points} points
 * @param {Colours} colours
 */
function scatter({ width, height }, points, colours) {
  const context = newLayer(width, height);
  const [circles, triangles] = points.classes.map((columns) => columns.map(parseNumbers));
  const count = circles[0].length + triangles[0].length;
  const radius = points.width * 0.026 * count ** -0.23;
  context.scale(width / points.width, width / points.width);
  Object.assign(context, { strokeStyle: colours.paper, lineWidth: radius / 2, lineJoin: "round" });
  const shapes = [
    { places: circles, colour: colours.circles, corners: 16, size: radius },
    { places: triangles, colour: colours.triangles, corners: 3, size: 1.4 * radius },
  ];
  for (const { places, colour, corners, size } of shapes) {
    const [gaps, heights] = places;
    const path = new Path2D();
    let x = 0;
    heights.forEach((y, i) => {
      x += gaps[i];
      path.moveTo(x, y - size);
      for (let corner = 1; corner <= corners; corner++) {
        const angle = (2 * Math.PI * corner) / corners;
        path.lineTo(x + size * Math.sin(angle), y - size * Math.cos(angle));
      }
    });
    context.fillStyle = colour;
    context.stroke(path);
    context.fill(path);
  }
  return context.canvas;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Basis} basis
 * @param {Float32Array} weights the mean's, and then each draw's less the mean's
 * @param {Colours} colours
 * @param {number} opacity
 */
function drawPosterior(context, basis, weights, colours, opacity) {
  const size = weights.length / (basis.draws + 1);
  const [mean, ...spreads] = Array.from({ length: basis.draws + 1 }, (_, i) =>
    scores(basis, weights.subarray(i * size, (i + 1) * size)),
  );
  const columns = basis.across.length;
  const rows = basis.down.length;
  context.save();
  context.scale(context.canvas.width / (columns - 1), context.canvas.height / (rows - 1));
  context.globalAlpha = 0.24 * opacity;
  context.drawImage(shading(mean, spreads, columns, colours), -0.5, -0.5);
  Object.assign(context, { globalAlpha: 0.36 * opacity, strokeStyle: colours.ink, lineWidth: 0.17 });
  for (const score of spreads) {
    for (let at = 0; at < mean.length; at++) score[at] += mean[at];
    context.stroke(boundary(score, columns));
  }
  context.restore();
}

/** @param {Element} element */
function coloursOf(element) {
  const style = getComputedStyle(element);
  const names = ["--circles", "--triangles", "--paper", "--ink"];
  const [circles, triangles, paper, ink] = names.map((name) => style.getPropertyValue(name).trim());
  return { circles, triangles, paper, ink };
}

/** Remembers what it drew last, and draws again only what has changed. */
export class Plane {
  /** @type {{ canvas: Element, look: string, points: Points, dots: HTMLCanvasElement, weights?: Float32Array, opacity: number }=} */
  last;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Points} points
   * @param {Basis} basis
   * @param {Float32Array | undefined} weights with none, only the points are drawn
   * @param {number} opacity of the posterior
   */
  draw(canvas, points, basis, weights, opacity) {
    const density = Math.min(2, devicePixelRatio);
    const width = Math.round(canvas.clientWidth * density);
    const height = Math.round(canvas.clientHeight * density);
    if (!width || !height) return;
    const colours = coloursOf(canvas);
    const look = `${width} ${height} ${colours.paper}`;
    const last = this.last;
    const sameDots = last?.canvas === canvas && last.look === look && last.points === points;
    if (sameDots && last.weights === weights && last.opacity === opacity) return;

    if (!sameDots) Object.assign(canvas, { width, height });
    const dots = sameDots ? last.dots : scatter(canvas, points, colours);
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.clearRect(0, 0, width, height);
    if (weights) drawPosterior(context, basis, weights, colours, opacity);
    context.drawImage(dots, 0, 0);
    this.last = { canvas, look, points, dots, weights, opacity };
  }
}
