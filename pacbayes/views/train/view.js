// Plays a training run from its animation, or follows the slider through it, with no round trip. See frames.py.

import { Plane, parseNumbers } from "./plane.js";

const DURATION = 2000; // ms from the prior to the end
const LONGEST_STEP = 250; // ms, which shortens an animation that has only a few steps
const LONGEST_FRAME = 34; // ms: after a pause, the boundaries move no further than in two frames
const EASING_TIME = 70; // ms in which the boundaries cover most of a jump
const VISIBLE_JUMP = 0.3; // in a weight

/**
 * @typedef {{ steps: number[], changes: string[], fragments: Record<string, string[]> }} TrainingAnimation
 *
 * @typedef {object} Run
 * @property {import("./plane.js").Basis} basis
 * @property {TrainingAnimation} animation null until it arrives
 * @property {Float32Array[]} weightsByStep at each of the animation's steps
 * @property {string} currentText
 * @property {Float32Array=} current the weights of the step on show, which may arrive before the animation
 */

/**
 * @param {Float32Array} from
 * @param {Float32Array} to
 * @param {number} share
 */
function between(from, to, share) {
  return from.map((value, i) => value + share * (to[i] - value));
}

/** @param {import("pacbayes/app").App} app */
export default function train({ root, page, connection }) {
  const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
  const plane = new Plane();
  /** @type {Record<string, { text: string, value: any }>} */
  const parsed = {};
  /** @type {{ start?: number }=} from a press of Train until the run's end */
  let play;
  /** @type {Run} */
  let run;
  /** @type {Float32Array=} those that are drawn */
  let weights;
  /** @type {number=} the index of the animation's step that shows in place of Python's */
  let overlaid;
  let frameRequested = false;
  let lastFrameTime = 0;

  const findSlider = () => /** @type {HTMLInputElement?} */ (root.querySelector("#train-step"));

  /**
   * A fragment's value, which is the same object for as long as its text is the same.
   * @param {string} name
   */
  function data(name) {
    const text = page.fragments[name];
    if (!parsed[name] || parsed[name].text !== text) parsed[name] = { text, value: page.data(name) };
    return parsed[name].value;
  }

  function updateRun() {
    const basis = data("train:basis");
    const animation = data("train:animation");
    const currentText = data("train:weights");
    if (run?.basis !== basis) weights = undefined;
    else if (run.animation === animation && run.currentText === currentText) return;
    const weightsByStep = [parseNumbers(basis.prior)];
    for (const changes of animation?.changes ?? []) {
      const before = weightsByStep[weightsByStep.length - 1];
      weightsByStep.push(parseNumbers(changes).map((change, i) => before[i] + change));
    }
    const current = currentText ? parseNumbers(currentText) : undefined;
    run = { basis, animation, weightsByStep, currentText, current };
  }

  // The step that Python has, or is about to have.
  function wantedStep() {
    const pending = connection.pending.findLast(({ name }) => name === "train_step");
    return Number(pending?.value ?? data("train:step"));
  }

  // The animation is this run's only if no other choice is on its way.
  function isAnimationReady() {
    const staysThisRun = connection.pending.every(({ name }) => ["train_step", "train_holdout"].includes(name));
    return staysThisRun && Boolean(data("train:animation")?.steps.includes(wantedStep()));
  }

  /**
   * Shows a step of the animation in place of Python's, or with no index, Python's again.
   * @param {number=} index
   */
  function overlay(index) {
    if (index === overlaid) return;
    overlaid = index;
    page.overlay = {};
    if (index !== undefined) {
      for (const [name, texts] of Object.entries(run.animation.fragments)) page.overlay[name] = texts[index];
    }
    page.show();
  }

  /**
   * Shows the numbers at some share of the run, and gives the weights there.
   * @param {number} progress
   */
  function showPlaying(progress) {
    const place = (run.weightsByStep.length - 1) * progress;
    const index = Math.floor(place);
    overlay(index);
    return between(run.weightsByStep[index], run.weightsByStep[index + 1], place - index);
  }

  /**
   * Shows the numbers at the slider's step if they are known, and gives the weights there.
   * @param {boolean} ready
   */
  function showResting(ready) {
    const index = run.animation?.steps.indexOf(ready ? wantedStep() : data("train:step"));
    const isAheadOfPython = ready && connection.isPending("train_step");
    overlay(isAheadOfPython ? index : undefined);
    return run.animation ? run.weightsByStep[index] : run.current;
  }

  /**
   * @param {Float32Array} target
   * @param {number} elapsed ms since the last frame
   */
  function easedTowards(target, elapsed) {
    const from = weights;
    if (!from || reducedMotion.matches) return target;
    const isFar = target.some((value, i) => Math.abs(value - from[i]) > VISIBLE_JUMP);
    return isFar ? between(from, target, 1 - Math.exp(-elapsed / EASING_TIME)) : target;
  }

  /** @param {number} now */
  function drawFrame(now) {
    frameRequested = false;
    const slider = findSlider();
    if (!slider || !page.fragments.root) return;
    const elapsed = Math.min(now - lastFrameTime, LONGEST_FRAME);
    lastFrameTime = now;
    updateRun();
    const step = wantedStep();
    const lastStep = Number(slider.max);
    const ready = isAnimationReady();
    page.shownAtOnce = ready ? ["train_step"] : [];

    // A press of Train waits for its animation while the server is busy.
    const canPlay = step === lastStep && (ready || connection.isBusy);
    let progress = 0;
    if (play && ready) play.start ??= now - elapsed;
    if (play?.start !== undefined) {
      progress = (now - play.start) / Math.min(DURATION, LONGEST_STEP * run.weightsByStep.length);
    }
    if (!canPlay || progress >= 1) play = undefined;

    const isPlaying = play && ready;
    const target = isPlaying ? showPlaying(progress) : showResting(ready);
    if (target) weights = isPlaying ? target : easedTowards(target, elapsed);
    const opacity = target ? 1 : 0.3; // another run's boundaries stay faintly until this one's arrive
    const canvas = /** @type {HTMLCanvasElement} */ (root.querySelector("#train-canvas"));
    plane.draw(canvas, data("train:points"), run.basis, weights, opacity);

    slider.style.setProperty("--size", `${play ? progress : step / lastStep}`);
    root.toggleAttribute("data-untrained", step < lastStep);
    if (play) slider.valueAsNumber = Math.floor(progress * lastStep);
    else if (!page.edited.has(slider)) slider.valueAsNumber = step;
    markPlaying();
    if (isPlaying || (target && weights !== target)) requestFrame();
  }

  function requestFrame() {
    if (!frameRequested) requestAnimationFrame(drawFrame);
    frameRequested = true;
  }

  // With aria-busy, a screen reader hears the end of a run, and not every step.
  function markPlaying() {
    root.querySelector(".training")?.setAttribute("aria-busy", `${Boolean(play)}`);
    root.toggleAttribute("data-playing", Boolean(play));
  }

  function stop() {
    play = undefined;
    overlay();
    requestFrame();
  }

  /** @param {Event} event */
  function onClick(event) {
    const button = /** @type {Element} */ (event.target).closest("button");
    if (button?.name === "train_step") play = reducedMotion.matches ? undefined : {};
    else if (button && play) stop(); // so that what is copied or saved is what is shown
    if (play && !play.start && isAnimationReady()) {
      updateRun();
      overlay(0); // the answer must not show the end first
    }
    requestFrame();
  }

  // An input ends the animation only once its value is sent: to show the page earlier would undo the choice.
  function onChoice() {
    if (play) stop();
    else requestFrame();
  }

  /** @param {Event} event */
  function onShown(event) {
    const answered = /** @type {CustomEvent} */ (event).detail?.name;
    const slider = findSlider();
    if (overlaid !== undefined) {
      const isAnotherRun = !slider || answered === "open" || data("train:animation") !== run.animation;
      if (isAnotherRun) stop();
    }
    if (!slider) {
      play = undefined;
      page.shownAtOnce = [];
      return;
    }
    // Another fit is judged by where its training ends.
    if (answered === "train_fit" && wantedStep() < Number(slider.max) && !connection.isPending("train_step")) {
      queueMicrotask(() => connection.send("train_step", slider.max, { noHistory: true }));
    }
    markPlaying();
    requestFrame();
  }

  root.addEventListener("click", onClick, { capture: true });
  root.addEventListener("change", onChoice);
  root.addEventListener("input", (/** @type {Event} */ event) => {
    if (/** @type {HTMLInputElement} */ (event.target).type === "range") onChoice();
  });
  root.addEventListener("pointerdown", (/** @type {Event} */ event) => {
    const slider = findSlider();
    if (play && slider && event.target === slider) connection.send("train_step", slider.value); // stop it there
  });
  page.addEventListener("shown", onShown);
  new ResizeObserver(requestFrame).observe(root);
  new MutationObserver(requestFrame).observe(root, { attributeFilter: ["data-theme"] });
}
