// One recording being watched. It does for a saved lesson what player.py does for the live page.
import { Journey, Replay } from "./clock.js";
import { Reel } from "./reel.js";

export class Playback {
  #offer; #notices; #begin; #clock; #lanes = { state: "", made: [] };
  #state; // by the name of each action: whether it is on, or the value chosen

  constructor({ offer, seconds, reels, maps, notices = [] }, store) {
    const loaded = reels.map((reel) => new Reel(reel, store));
    this.#begin = () => (maps ? new Journey(loaded, maps, seconds, offer.seconds.diagram) : new Replay(loaded, seconds, offer.seconds.frame));
    [this.#offer, this.#notices, this.#clock] = [offer, notices, this.#begin()];
    const support = this.#buttons("support")[0]?.on;
    this.#state = { pause: false, rate: 1, lane: offer.lane, help: false, sides: false, support, camera: offer.view.camera, size: offer.view.size };
  }

  // Go on by so many real seconds. After a long frame, as in a hidden tab, it does not try to catch up.
  advance(elapsed) {
    const { pause, rate } = this.#state;
    if (!pause) this.#clock.advance(Math.min(elapsed, this.#offer.seconds.longestFrame) * rate);
  }

  // Go on by so many seconds of the recording at once.
  skip(seconds) {
    this.#clock.advance(seconds);
  }

  // Where the viewer has got to, for `resume` in another page.
  place() {
    const { now, wanted } = this.#clock;
    return { state: this.#state, now, wanted };
  }

  resume({ state, now, wanted }) {
    this.#state = state;
    if (wanted) this.#clock.ask(wanted);
    this.#clock.advance(now);
  }

  press(key, repeat) {
    const action = this.#offer.actions[key];
    if (action && (action.repeats || !repeat)) this.act(action.name, action.value);
  }

  // As on the live page, the value 0 of a choice asks for the next one.
  act(name, value) {
    const state = this.#state, clock = this.#clock;
    const choices = this.#buttons(name === "slow" ? "rate" : name).map((button) => button.value);
    switch (name) {
      case "pause": case "help": case "sides": case "support":
        state[name] = !state[name];
        break;
      case "rate": case "camera": case "size":
        state[name] = choices.includes(value) ? value : choices[(choices.indexOf(state[name]) + 1) % choices.length];
        break;
      case "slow":
        state.rate = choices[choices.indexOf(state.rate) + value] ?? state.rate;
        break;
      case "frame":
        state.pause = true;
        clock.advance(value * this.#offer.seconds.frame);
        break;
      case "scrub":
        state.pause = true;
        clock.seek(value);
        break;
      case "gait":
        if (choices.includes(value)) clock.ask(value);
        break;
      case "lane":
        state.lane = value;
        break;
      case "restart":
        [this.#clock, state.pause, state.rate] = [this.#begin(), false, 1];
        break;
      case "quit":
        state.help = false;
    }
  }

  picture() {
    const { view, actions } = this.#offer, { camera, size } = this.#state;
    return {
      view: { ...view, camera, size },
      lanes: this.#scene(),
      readout: this.#readout(),
      controls: this.#controls(),
      keys: Object.keys(actions),
    };
  }

  // The page draws nothing while it is given the same array.
  #scene() {
    const { now, lanes } = this.#clock, { sides, support } = this.#state;
    const state = String([now, sides, support]);
    if (state !== this.#lanes.state) {
      const made = lanes.map((each) => {
        const lane = { ...each.lane(now), time: now, sides };
        return support ? { ...lane, rods: Float32Array.from([...lane.rods, ...lane.track.plumb]) } : { ...lane, support: null };
      });
      this.#lanes = { state, made };
    }
    return this.#lanes.made;
  }

  #readout() {
    const { title, help, seconds } = this.#offer, { now, lanes } = this.#clock, state = this.#state;
    const share = (time) => 1 - (now - time) / seconds.diagram;
    const cards = lanes.map((lane, number) => {
      const card = lane.card(now);
      const stances = (leg) => lane.stances(leg.label, now - seconds.diagram, now).map((span) => span.map(share));
      return { ...card, selected: number === state.lane, tracks: card.tracks.map((leg) => ({ ...leg, stances: stances(leg) })) };
    });
    const status = [state.pause && "Paused", state.rate < 1 && `Slow motion ×${state.rate}`].filter(Boolean).join(" · ");
    const hint = `${state.camera} camera · h for help`;
    const [, notice = "", caption = ""] = this.#notices.findLast(([from]) => from <= now + 1e-5) ?? [];
    return { title, lanes: cards, status, notice, caption, busy: "", hint, help: state.help ? help : [] };
  }

  #controls() {
    const { play, rates, gaits, groups, help } = this.#offer.controls, { start, end, now, wanted, lanes } = this.#clock;
    const state = { ...this.#state, gait: wanted || lanes[this.#state.lane].card(now).gait.split(",")[0] };
    const lit = (button) => {
      const chosen = state[button.name];
      return button.on === null ? button : { ...button, on: chosen === true || chosen === button.value };
    };
    // The keys for slow motion and for size show on the choice that they would go to.
    const keyFor = (name, value) => Object.keys(this.#offer.actions).find((key) => {
      return this.#offer.actions[key].name === name && this.#offer.actions[key].value === value;
    }) ?? "";
    const rate = rates.findIndex((button) => button.value === state.rate);
    const keyed = (button) => (button.name === "size" ? { ...button, key: button.on ? "" : keyFor("size", 0) } : button);
    return {
      play: play.map((button) => (button.name === "pause" ? { ...button, label: state.pause ? "Play" : "Pause" } : button)),
      time: { start, end, now: Math.min(now, end) },
      rates: rates.map((button, index) => ({ ...lit(button), key: keyFor("slow", index - rate) })),
      gaits: gaits.map(lit),
      groups: groups.map((group) => ({ ...group, buttons: group.buttons.map(lit).map(keyed) })),
      help: help.map(lit),
    };
  }

  #buttons(name) {
    const { rates, gaits, groups } = this.#offer.controls;
    return [...rates, ...gaits, ...groups.flatMap((group) => group.buttons)].filter((button) => button.name === name);
  }
}
