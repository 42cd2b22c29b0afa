// The error of a script that cannot be parsed has no stack. Its event knows the place, so that is made its stack.
addEventListener("error", ({ error, filename, lineno, colno }) => {
  if (error instanceof SyntaxError && filename && !error.stack.includes("://")) {
    error.stack += `\n    at <parser> (${filename}:${lineno}:${colno})`;
  }
}, true);
