// The program editor, which is CodeMirror. What is typed is kept in the browser, for all its tabs.

import { h, withCode } from "dom";
import * as cm from "vendor/codemirror";

const colours = cm.HighlightStyle.define([
  { tag: [cm.tags.keyword, cm.tags.bool, cm.tags.null], class: "keyword" },
  { tag: cm.tags.string, class: "string" },
  { tag: cm.tags.comment, class: "comment" },
  { tag: cm.tags.number, class: "gold" },
  { tag: [cm.tags.function(cm.tags.propertyName), cm.tags.function(cm.tags.variableName)], class: "accent" },
]);

/** The line that is running or has failed. An edit clears it. */
const setMarks = cm.StateEffect.define();
const marks = cm.StateField.define({
  create: () => cm.Decoration.none,
  update: (old, { effects, docChanged }) =>
    effects.find((effect) => effect.is(setMarks))?.value ?? (docChanged ? cm.Decoration.none : old),
  provide: (field) => cm.EditorView.decorations.from(field),
});

/** A completion from a signature such as "mine(block, count=1)". */
function completion([signature, info]) {
  const label = signature.slice(0, signature.indexOf("("));
  return { label, detail: signature.slice(label.length), info: () => h("span", {}, withCode(info)) };
}

export class Editor {
  #view;
  #storedAs;
  #methods = [];
  #skills = [];
  #started = false;

  /** Each `name` has a text of its own. The open world's is "". */
  constructor(name, { onRun, onLeave, onChange }) {
    this.#storedAs = `program of ${document.title}${name && ` for ${name}`}`;
    const handled = (action) => () => {
      action();
      return true;
    };
    this.#view = new cm.EditorView({
      extensions: [
        cm.python(), cm.indentUnit.of("    "), cm.indentOnInput(), cm.syntaxHighlighting(colours),
        cm.lineNumbers(), cm.bracketMatching(), cm.history(), cm.EditorView.lineWrapping, marks,
        cm.autocompletion({ override: [(context) => this.#complete(context)], icons: false }),
        cm.keymap.of([
          { key: "Mod-Enter", run: handled(onRun) },
          { key: "Ctrl-Enter", run: handled(onRun) },
          { key: "Escape", run: handled(onLeave) },
          { key: "Tab", run: cm.acceptCompletion },
          cm.indentWithTab, ...cm.defaultKeymap, ...cm.historyKeymap,
        ]),
        cm.EditorView.contentAttributes.of({ id: "source", "aria-label": "Program" }),
        cm.EditorView.updateListener.of(({ transactions, docChanged }) => {
          const isTyped = transactions.some((each) => each.docChanged && !each.isUserEvent("load"));
          if (isTyped) localStorage.setItem(this.#storedAs, this.text);
          if (docChanged) onChange();
        }),
      ],
    });
    this.element = this.#view.dom;
    addEventListener("storage", ({ key, newValue }) => key === this.#storedAs && newValue !== null && this.#load(newValue));
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  /** The first call puts in what was last typed in this browser or, failing that, `text`. */
  startWith(text) {
    if (!this.#started) this.#load(localStorage.getItem(this.#storedAs) ?? text);
    this.#started = true;
  }

  /** Complete these, each given as [signature, description]. */
  offer(methods, skills) {
    this.#methods = methods.map(completion);
    this.#skills = skills.map(completion).map((skill) => ({ ...skill, apply: cm.snippet(`${skill.label}(bot\${})`) }));
  }

  /** Mark a line of `source`, if that is still the text, with any error. No line clears the mark. */
  mark(source, number, error) {
    const { doc } = this.#view.state;
    const line = source === this.text && number && number <= doc.lines && doc.line(number);
    // The style sheet draws the error. With a widget after the line, typing at its end joins it to the next.
    const attributes = error ? { class: "error-line", "data-error": error.replaceAll("`", "") } : { class: "running-line" };
    const decorations = line ? [cm.Decoration.line({ attributes }).range(line.from)] : [];
    this.#view.dispatch({ effects: setMarks.of(cm.Decoration.set(decorations)) });
    if (line) this.#reveal(line);
  }

  /** Scroll the editor alone, so that the buttons below it stay where they are. */
  #reveal(line) {
    const { top, bottom } = this.#view.lineBlockAt(line.from);
    const scroller = this.#view.scrollDOM;
    const isInView = top >= scroller.scrollTop && bottom <= scroller.scrollTop + scroller.clientHeight;
    if (!isInView) scroller.scrollTop = top - scroller.clientHeight / 2;
  }

  #load(text) {
    const changes = { from: 0, to: this.#view.state.doc.length, insert: text };
    this.#view.dispatch({ changes, userEvent: "load", annotations: cm.Transaction.addToHistory.of(this.#started) });
  }

  /** Only names that begin with what was typed, so that Enter seldom completes by surprise. */
  #complete(context) {
    if (/String|Comment/.test(cm.syntaxTree(context.state).resolveInner(context.pos, -1).name)) return null;
    const [, owner, typed] = context.matchBefore(/(def +|\w*\.)?\w*/).text.match(/^(def +|\w*\.)?(\w*)$/);
    const names = owner === "bot." ? this.#methods : !owner && (typed || context.explicit) ? this.#skills : [];
    const options = names.filter(({ label }) => label.startsWith(typed));
    return { from: context.pos - typed.length, options, filter: false };
  }
}
