import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  {
    languageOptions: {globals: {...globals.browser, Sortable: 'readonly'}},
    rules: {
      'eqeqeq': 'error',
      'max-lines': ['error', 250],
      'max-lines-per-function': ['error', 70],
      'no-shadow': 'error',
      'prefer-const': ['error', {destructuring: 'all'}],
      // The owner's words must stay text.
      'no-restricted-properties': ['error', ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({property}))],
    },
  },
];
