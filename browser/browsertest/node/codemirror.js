import { javascript } from '@codemirror/lang-javascript';
import { basicSetup, EditorView } from 'codemirror';

window.editor = new EditorView({
  doc: 'const old = [\n  1,\n];',
  extensions: [basicSetup, javascript(), EditorView.theme({ '&': { height: '200px' } })],
  parent: document.body,
});
