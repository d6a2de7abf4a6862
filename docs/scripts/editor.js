import { indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { bracketMatching, HighlightStyle, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { minimalSetup } from "codemirror";

// The theme's own colours, so that both the light and the dark page suit it.
const colour = (name, ...tag) => ({ tag, color: `var(--md-code-hl-${name}-color)` });
const COLOURS = HighlightStyle.define([
  colour("keyword", tags.keyword),
  colour("string", tags.string),
  colour("number", tags.number),
  colour("constant", tags.bool, tags.null),
  colour("comment", tags.comment),
  colour("operator", tags.operator),
  colour("function", tags.function(tags.definition(tags.variableName)), tags.definition(tags.className)),
]);

export function makeEditor({ text, label, onChange, onRun }) {
  const run = () => (onRun(), true);
  const view = new EditorView({
    doc: text,
    extensions: [
      keymap.of([{ key: "Mod-Enter", run }, indentWithTab]),
      minimalSetup,
      lineNumbers(),
      EditorView.lineWrapping,
      python(),
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      syntaxHighlighting(COLOURS),
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of((update) => update.docChanged && onChange(update.state.doc.toString())),
    ],
  });
  return {
    element: view.dom,
    read: () => view.state.doc.toString(),
    write: (insert) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } }),
  };
}
