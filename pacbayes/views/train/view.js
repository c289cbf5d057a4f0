// Draws the plane, and plays or scrubs a training run from its animation, with no round trip. See frames.py and picture.py.

const DURATION = 2000; // ms from the prior to the end, unless the animation has only a few steps
const EASING_TIME = 70; // ms in which the boundaries cover most of a jump

const numbers = (text) => Float32Array.from(text ? text.split(",") : [], Number);
const mix = (a, b, share) => a.map((value, i) => value + share * (b[i] - value));

// f at every corner of the picture's cells, row by row.
function field({ across, down }, weights) {
  const values = new Float32Array(across.length * down.length);
  const [wide, tall] = [across[0].length, down[0].length];
  const row = new Float32Array(wide);
  down.forEach((factors, y) => {
    row.fill(0);
    for (let k = 0; k < weights.length; k++) row[Math.floor(k / tall)] += weights[k] * factors[k % tall];
    for (let x = 0; x < across.length; x++) {
      let sum = 0;
      for (let i = 0; i < wide; i++) sum += row[i] * across[x][i];
      values[y * across.length + x] = sum;
    }
  });
  return values;
}

// Where a field is zero, by marching squares.
function boundary(f, width) {
  const path = new Path2D();
  for (let at = 0; at < f.length - width - 1; at++) {
    const side = f[at] > 0;
    if (side === f[at + 1] > 0 && side === f[at + width] > 0 && side === f[at + width + 1] > 0) continue;
    const [a, b, c, d] = [f[at], f[at + 1], f[at + width + 1], f[at + width]];
    const [x, y] = [at % width, Math.floor(at / width)];
    if (x === width - 1) continue;
    const ends = [];
    if (a > 0 !== b > 0) ends.push([x + a / (a - b), y]);
    if (b > 0 !== c > 0) ends.push([x + 1, y + b / (b - c)]);
    if (c > 0 !== d > 0) ends.push([x + d / (d - c), y + 1]);
    if (d > 0 !== a > 0) ends.push([x, y + a / (a - d)]);
    for (const [i, [across, down]] of ends.entries()) path[i % 2 ? "lineTo" : "moveTo"](across, down);
  }
  return path;
}

function layer(width, height) {
  return /** @type {CanvasRenderingContext2D} */ (
    Object.assign(document.createElement("canvas"), { width, height }).getContext("2d")
  );
}

// Each draw votes, and so does its mirror image about the mean, which is as likely: the prior's tie is then exact.
function shading(mean, spreads, width, colours) {
  const context = layer(width, mean.length / width);
  const image = context.createImageData(width, mean.length / width);
  const channels = colours.map((hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16)));
  for (let at = 0; at < mean.length; at++) {
    // A pair both vote with the mean if they are nearer to it than it is to zero, and otherwise cancel.
    const centre = Math.abs(mean[at]);
    let margin = 0;
    for (let k = 0; k < spreads.length && centre; k++) {
      const away = Math.abs(spreads[k][at]);
      margin += Math.max(0, Math.min(1, 0.5 + (2 * (centre - away)) / (centre + away))); // with a soft edge
    }
    image.data.set(channels[mean[at] > 0 ? 0 : 1], 4 * at);
    image.data[4 * at + 3] = (255 * margin) / spreads.length;
  }
  context.putImageData(image, 0, 0);
  return context.canvas;
}

// Circles and triangles, smaller as they grow in number.
function scatter({ width, height }, points, colours, paper) {
  const context = layer(width, height);
  const classes = points.classes.map((columns) => columns.map(numbers));
  const count = classes[0][0].length + classes[1][0].length;
  const radius = points.width * 0.026 * count ** -0.23;
  context.scale(width / points.width, width / points.width);
  Object.assign(context, { strokeStyle: paper, lineWidth: radius / 2, lineJoin: "round" });
  classes.forEach(([gaps, downs], kind) => {
    const path = new Path2D();
    let x = 0;
    downs.forEach((y, i) => {
      x += gaps[i];
      const corners = kind ? 3 : 16;
      for (let k = 0; k <= corners; k++) {
        const [turn, reach] = [(2 * Math.PI * k) / corners, kind ? 1.4 * radius : radius];
        path[k ? "lineTo" : "moveTo"](x + reach * Math.sin(turn), y - reach * Math.cos(turn));
      }
    });
    context.fillStyle = colours[kind];
    context.stroke(path);
    context.fill(path);
  });
  return context.canvas;
}

class Plane {
  // Stale `weights` are another run's, and stay faintly until this one's arrive. With none, it draws the points alone.
  draw(canvas, points, basis, weights, stale) {
    const style = getComputedStyle(canvas);
    const colour = (name) => style.getPropertyValue(name).trim();
    const [first, second, paper, ink] = ["--circles", "--triangles", "--paper", "--ink"].map(colour);
    const pixels = (length) => Math.round(length * Math.min(2, devicePixelRatio));
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map(pixels);
    const size = `${width} ${height} ${paper}`;
    const inputs = [canvas, size, points, weights, stale];
    if (!width || !height || inputs.every((each, i) => each === this.drawn?.[i])) return;
    if (size !== this.drawn?.[1] || points !== this.drawn?.[2])
      this.dots = scatter({ width, height }, points, [first, second], paper);
    this.drawn = inputs;

    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = canvas.getContext("2d");
    context.clearRect(0, 0, width, height);
    if (!weights) return context.drawImage(this.dots, 0, 0);
    const count = weights.length / (basis.draws + 1);
    const [mean, ...spreads] = Array.from({ length: basis.draws + 1 }, (_, i) =>
      field(basis, weights.subarray(i * count, (i + 1) * count)),
    );
    const [columns, rows] = [basis.across.length, basis.down.length];
    const strength = stale ? 0.3 : 1;
    context.save();
    context.scale(width / (columns - 1), height / (rows - 1));
    context.globalAlpha = 0.24 * strength;
    context.drawImage(shading(mean, spreads, columns, [first, second]), -0.5, -0.5);
    Object.assign(context, { globalAlpha: 0.36 * strength, strokeStyle: ink, lineWidth: 0.17 });
    for (const spread of spreads) {
      for (let at = 0; at < mean.length; at++) spread[at] += mean[at];
      context.stroke(boundary(spread, columns));
    }
    context.restore();
    context.drawImage(this.dots, 0, 0);
  }
}

export default function train({ root, page, connection }) {
  const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
  const plane = new Plane();
  const parsed = {};
  let play; // { start }, from a press of Train until the run's end
  let run, weights, requested, lastTime, overlaid;

  // A fragment's value, which is the same object for as long as its text is the same.
  function data(name) {
    const text = page.fragments[name];
    if (!parsed[name] || parsed[name].text !== text) parsed[name] = { text, value: page.data(name) };
    return parsed[name].value;
  }

  // `byStep` has the weights at each of the animation's steps. Until that comes, `current` may have those on show.
  function unpackRun() {
    const [basis, animation, text] = ["train:basis", "train:animation", "train:weights"].map(data);
    if (run?.basis === basis && run.animation === animation && run.text === text) return run;
    const byStep = [numbers(basis.prior)];
    for (const change of animation?.changes ?? [])
      byStep.push(numbers(change).map((by, i) => byStep[byStep.length - 1][i] + by));
    if (run?.basis !== basis) weights = undefined;
    return { basis, animation, text, byStep, current: text ? numbers(text) : undefined };
  }

  // The step that Python has, or is about to have.
  function wantedStep() {
    const pending = connection.pending.findLast(({ name }) => name === "train_step");
    return Number(pending?.value ?? data("train:step"));
  }

  // The animation is this run's only if no other choice is on its way.
  const isReady = () =>
    data("train:animation")?.steps.includes(wantedStep()) &&
    connection.pending.every(({ name }) => ["train_step", "train_holdout"].includes(name));

  // Shows a step of the animation in place of Python's, or with no index, Python's again.
  function overlay(index) {
    if (index === overlaid) return;
    overlaid = index;
    const frames = index === undefined ? [] : Object.entries(run.animation.fragments);
    page.overlay = Object.fromEntries(frames.map(([name, texts]) => [name, texts[index]]));
    page.show();
  }

  function drawFrame(now) {
    requested = false;
    const slider = root.querySelector("#train-step");
    if (!slider || !page.fragments.root) return;
    const elapsed = Math.min(now - lastTime, 34) || 16;
    lastTime = now;
    run = unpackRun();
    const { animation, byStep } = run;
    const [step, steps] = [wantedStep(), Number(slider.max)];
    const ready = isReady();
    page.shownAtOnce = ready ? ["train_step"] : [];
    if (step !== steps || !(ready || connection.isBusy)) play = undefined;
    if (play && ready) play.start ??= now - elapsed;
    const progress = play ? (now - (play.start ?? now)) / Math.min(DURATION, 250 * byStep.length) : 1;
    if (progress >= 1) play = undefined;

    let target;
    if (play && ready) {
      const place = (byStep.length - 1) * progress;
      const index = Math.floor(place);
      weights = target = mix(byStep[index], byStep[index + 1], place - index);
      overlay(index);
    } else {
      const index = animation?.steps.indexOf(ready ? step : data("train:step"));
      target = animation ? byStep[index] : run.current;
      overlay(ready && connection.isPending("train_step") ? index : undefined);
    }
    if (target) {
      const far = weights && !reducedMotion.matches && target.some((value, i) => Math.abs(value - weights[i]) > 0.3);
      weights = far ? mix(weights, target, 1 - Math.exp(-elapsed / EASING_TIME)) : target;
    }
    plane.draw(root.querySelector("#train-canvas"), data("train:points"), run.basis, weights, !target);
    slider.style.setProperty("--size", `${play ? progress : step / steps}`);
    root.toggleAttribute("data-untrained", step < steps);
    if (play) slider.value = Math.floor(progress * steps);
    else if (!page.edited.has(slider)) slider.value = step;
    markPlaying();
    if ((play && ready) || (target && weights !== target)) refresh();
  }

  function refresh() {
    if (!requested) requestAnimationFrame(drawFrame);
    requested = true;
  }

  // With aria-busy, a screen reader hears the end of a run, and not every step.
  function markPlaying() {
    root.querySelector(".training")?.setAttribute("aria-busy", `${Boolean(play)}`);
    root.toggleAttribute("data-playing", Boolean(play));
  }

  function stop() {
    play = undefined;
    overlay();
    refresh();
  }

  // Any other button ends the animation first, so that what is copied or saved is what is shown.
  root.addEventListener(
    "click",
    ({ target }) => {
      if (target.closest("button[name=train_step]")) play = reducedMotion.matches ? undefined : {};
      else if (play && target.closest("button")) stop();
      if (play && !play.start && isReady()) {
        run = unpackRun();
        overlay(0); // the answer must not show the end first
      }
      refresh();
    },
    true,
  );
  // An input ends it only once its value is sent: to show the page earlier would undo the choice.
  const chosen = () => (play ? stop() : refresh());
  root.addEventListener("change", chosen);
  root.addEventListener("input", ({ target }) => target.type === "range" && chosen());
  root.addEventListener("pointerdown", ({ target }) => {
    if (play && target.id === "train-step") connection.send("train_step", target.value); // catch it where it is
  });
  page.addEventListener("shown", ({ detail }) => {
    const slider = root.querySelector("#train-step");
    if (overlaid !== undefined && (!slider || data("train:animation") !== run.animation || detail?.name === "open"))
      stop();
    if (!slider) {
      [play, page.shownAtOnce] = [undefined, []];
      return;
    }
    // Another weight is judged by where its training ends.
    if (detail?.name === "train_fit" && wantedStep() < slider.max && !connection.isPending("train_step"))
      queueMicrotask(() => connection.send("train_step", slider.max, { noHistory: true }));
    markPlaying();
    refresh();
  });
  new ResizeObserver(refresh).observe(root);
  new MutationObserver(refresh).observe(root, { attributeFilter: ["data-theme"] });
}
