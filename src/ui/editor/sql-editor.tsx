import { acceptCompletion, autocompletion, closeCompletion } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { type Diagnostic, diagnosticCount, setDiagnostics } from '@codemirror/lint';
import { Prec } from '@codemirror/state';
import { EditorView, keymap } from '@codemirror/view';
import { type ReactElement, useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react';
import type { Failure } from '../../engine/base/failure';
import type { TableSchema } from '../../engine/query/bind/names';
import { InTurn } from '../parts/states/in-turn';
import { completeSql, sqlColouring } from './sql-language';

const theme = EditorView.theme({
  '&': { maxHeight: '30vh', fontSize: 'var(--body)' },
  '&.cm-focused, .cm-content': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'var(--mono)', fontVariantLigatures: 'none', lineHeight: '20px' },
  '.cm-content': { padding: '5px 0', caretColor: 'var(--text)' },
  '.cm-line': { padding: '0 8px' },
  '.cm-tooltip': {
    border: '1px solid var(--line-strong)',
    borderRadius: 'var(--radius)',
    backgroundColor: 'var(--raised)',
    boxShadow: '0 4px 16px #0002',
    overflow: 'hidden',
  },
  '.cm-tooltip.cm-tooltip-autocomplete > ul': { fontFamily: 'var(--mono)', fontSize: 'var(--code)' },
  '.cm-tooltip.cm-tooltip-autocomplete > ul > li': { display: 'flex', padding: '4px 8px' },
  '.cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]': {
    background: 'var(--selected)',
    color: 'var(--text)',
  },
  '.cm-completionDetail': { marginLeft: 'auto', paddingLeft: '24px', color: 'var(--muted)', fontStyle: 'normal' },
  '.cm-completionMatchedText': { color: 'var(--accent)', textDecoration: 'none' },
  '.cm-lintRange-error': { backgroundImage: 'none', textDecoration: 'underline wavy var(--danger)' },
});

interface Props {
  /** Each run puts its query in the editor. Between runs the editor owns the text, so typing never waits on React. */
  runId: number;
  text: string;
  schema: TableSchema | undefined;
  /** Underlined, if it has a place in the text. */
  failure: Failure | undefined;
  onChange: (text: string) => void;
  onRun: (text: string) => void;
}

function Editor({ runId, text, schema, failure, onChange, onRun }: Props): ReactElement {
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const latest = useEffectEvent(() => ({ text, schema, onChange, onRun }));

  useLayoutEffect(() => {
    const run = (view: EditorView): boolean => {
      closeCompletion(view);
      latest().onRun(view.state.doc.toString());
      return true;
    };
    const view = new EditorView({
      parent: parent.current ?? undefined,
      doc: latest().text,
      extensions: [
        Prec.highest(
          keymap.of([
            { key: 'Mod-Enter', run },
            { key: 'Tab', run: acceptCompletion },
          ]),
        ),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        history(),
        autocompletion({ override: [(context) => completeSql(context, latest().schema)], icons: false }),
        sqlColouring,
        theme,
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ 'aria-label': 'SQL query' }),
        EditorView.updateListener.of(({ docChanged, state }) => docChanged && latest().onChange(state.doc.toString())),
      ],
    });
    editor.current = view;
    return () => view.destroy();
  }, []);

  useLayoutEffect(() => {
    const view = editor.current;
    if (view && view.state.doc.toString() !== text)
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
  }, [runId, text]);

  useEffect(() => {
    const view = editor.current;
    if (!view || (!failure?.span && diagnosticCount(view.state) === 0)) return;
    const within = (offset: number): number => Math.min(offset, view.state.doc.length);
    const marks: Diagnostic[] = failure?.span
      ? [{ from: within(failure.span.start), to: within(failure.span.end), severity: 'error', message: failure.cause }]
      : [];
    view.dispatch(setDiagnostics(view.state, marks));
  }, [failure]);

  return <div ref={parent} />;
}

export function SqlEditor(props: Props): ReactElement {
  return (
    <InTurn fallback={<pre>{props.text}</pre>}>
      <Editor {...props} />
    </InTurn>
  );
}
