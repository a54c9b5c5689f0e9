package dev.orrery.server.rpc;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.api.InvalidInput;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.Diagnostics;
import java.util.List;
import java.util.Optional;

/** The JSON of one call. */
record RpcCall(List<JsonNode> arguments, Optional<UploadManifest> manifest) {
  /** The JSON of a call that was refused, beside Cloudify's fields. */
  record Refused(
      Refusal.Reason reason,
      Optional<Refusal.Code> code,
      String message,
      Optional<Diagnostics> diagnostics) {
    Refusal refusal() {
      return diagnostics
          .<Refusal>map(InvalidInput::new)
          .orElseGet(() -> Refusal.of(reason, code, message));
    }
  }
}
