// A Python editor. Tab leaves it, as it leaves any other control.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

const blame = StateEffect.define<number | null>();
const blamedLine = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { effects, docChanged, newDoc }) {
    const line = effects.find((effect) => effect.is(blame))?.value;
    if (line === undefined && !docChanged) return marks;
    if (!line || line > newDoc.lines) return Decoration.none;
    return Decoration.set(Decoration.line({ class: "lab-blamed" }).range(newDoc.line(line).from));
  },
  provide: (field) => EditorView.decorations.from(field),
});

export class Editor {
  private readonly view: EditorView;

  constructor(code: string, label: string, onRun: () => void, onEdit: () => void) {
    const run = (): boolean => {
      onRun();
      return true;
    };
    this.view = new EditorView({
      doc: code,
      extensions: [
        keymap.of([{ key: "Shift-Enter", run }, ...defaultKeymap, ...historyKeymap]),
        pythonLanguage,
        indentUnit.of("    "),
        indentOnInput(),
        bracketMatching(),
        syntaxHighlighting(classHighlighter),
        history(),
        lineNumbers(),
        blamedLine,
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": label }),
        EditorView.updateListener.of((update) => update.docChanged && onEdit()),
      ],
    });
    // The site takes "/" as "search", and the arrow keys as "another chapter".
    this.element.addEventListener("keydown", (event) => event.stopPropagation());
  }

  get element(): HTMLElement {
    return this.view.dom;
  }

  get code(): string {
    return this.view.state.doc.toString();
  }

  set code(insert: string) {
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert } });
  }

  blame(line: number | null): void {
    this.view.dispatch({ effects: blame.of(line) });
  }
}
