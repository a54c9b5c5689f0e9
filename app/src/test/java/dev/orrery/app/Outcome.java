package dev.orrery.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;

/** How a command ended. */
record Outcome(int status, String out, String err) {
  Outcome succeeded() {
    return exited(0);
  }

  /** No command may end in a stack trace. */
  Outcome exited(int expected) {
    assertThat(status).as("exit status, after%n%s%s", out, err).isEqualTo(expected);
    assertThat(err).doesNotContain("\tat ", "unexpected");
    return this;
  }

  JsonNode json() {
    try {
      return new ObjectMapper().readTree(out);
    } catch (JsonProcessingException e) {
      throw new AssertionError("standard output is not JSON: " + out, e);
    }
  }
}
