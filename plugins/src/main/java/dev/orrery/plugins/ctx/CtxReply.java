package dev.orrery.plugins.ctx;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.text.PythonText;
import dev.orrery.plugins.text.Utf8;

/** What a script's {@code ctx} client is to do, wherever the script runs. */
@SuppressWarnings("ArrayRecordComponent") // Replies are handed on once, and never compared.
public sealed interface CtxReply {
  /** Print a value as JSON, which is how the Python package is answered. */
  static CtxReply json(Value value) {
    return new Print(Utf8.encode(PythonText.dumps(value)));
  }

  /** Print these bytes. */
  record Print(byte[] output) implements CtxReply {}

  /** Write a file, with the script's own rights and working folder, and print its path. */
  record Save(ResourceFile file, String path) implements CtxReply {}

  /** Print this on standard error, and exit with 1. */
  record Fail(String message) implements CtxReply {}
}
