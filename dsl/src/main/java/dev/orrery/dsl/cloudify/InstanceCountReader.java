package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Scaling;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.yaml.Yaml;
import java.math.BigInteger;
import java.util.Optional;

/** Reads how many instances a node or a scaling group has. */
record InstanceCountReader(ExpressionReader expressions, DiagnosticReport report) {
  private static final String UNBOUNDED = "UNBOUNDED";

  Scaling ofNode(Yaml.Entry template) {
    Yaml deploy = template.get("instances").get("deploy");
    if (deploy.isNull()) {
      return read(template.get("capabilities").get("scalable").get("properties"));
    }
    if (!template.get("capabilities").isNull()) {
      String message = "node '" + template.name() + "' has both 'instances' and 'capabilities'";
      report.add(
          Diagnostic.error("repeated-count", deploy.span(), message)
              .withCode(209)
              .withHint("keep only capabilities.scalable.properties.default_instances"));
    }
    return new Scaling(
        count(template.get("instances"), "deploy", Scaling.SINGLE.defaultInstances()),
        Scaling.SINGLE.minInstances(),
        Scaling.SINGLE.maxInstances());
  }

  Scaling read(Yaml properties) {
    if (properties.isNull()) {
      return Scaling.SINGLE;
    }
    Scaling scaling =
        new Scaling(
            count(properties, "default_instances", Scaling.SINGLE.defaultInstances()),
            count(properties, "min_instances", Scaling.SINGLE.minInstances()),
            maximum(properties));
    Optional<BigInteger> most = number(scaling.maxInstances()).filter(max -> max.signum() > 0);
    Optional<BigInteger> least = number(scaling.minInstances());
    Optional<BigInteger> initial = number(scaling.defaultInstances());
    if (exceeds(least, most)) {
      invalid(properties.get("min_instances"), "min_instances is greater than max_instances", 207);
    } else if (exceeds(least, initial)) {
      String message =
          "min_instances is greater than default_instances, which is " + initial.orElseThrow();
      invalid(properties.get("min_instances"), message, 207);
    } else if (exceeds(initial, most)) {
      String message = "default_instances is greater than max_instances";
      invalid(properties.get("default_instances"), message, 207);
    }
    return scaling;
  }

  private Expression maximum(Yaml properties) {
    Yaml written = properties.get("max_instances");
    Expression unbounded = Scaling.SINGLE.maxInstances();
    if (written.toValue().equals(unbounded.asWritten())
        || written.toValue().equals(Value.of(UNBOUNDED))) {
      return unbounded;
    }
    if (written.text().isPresent()
        || (written.toValue() instanceof Value.Int most && most.value().signum() <= 0)) {
      invalid(
          written,
          "max_instances must be at least 1, or -1 or " + UNBOUNDED + " for no limit",
          written.text().isPresent() ? 208 : 207);
      return unbounded;
    }
    return count(properties, "max_instances", unbounded);
  }

  private Expression count(Yaml properties, String key, Expression absent) {
    Yaml written = properties.get(key);
    if (written.isNull()) {
      return absent;
    }
    Expression count = expressions.of(written);
    if (count instanceof Expression.Call
        || number(count).filter(number -> number.signum() >= 0).isPresent()) {
      return count;
    }
    if (written instanceof Yaml.Mapping) {
      invalid(written, key + " must be an integer or a function call", 210);
    } else {
      invalid(written, key + " cannot be negative", 207);
    }
    return absent;
  }

  private static Optional<BigInteger> number(Expression count) {
    return count.asWritten() instanceof Value.Int number
        ? Optional.of(number.value())
        : Optional.empty();
  }

  private static boolean exceeds(Optional<BigInteger> lower, Optional<BigInteger> upper) {
    return lower.isPresent() && upper.isPresent() && lower.get().compareTo(upper.get()) > 0;
  }

  private void invalid(Yaml written, String message, int code) {
    report.add(Diagnostic.error("invalid-count", written.span(), message).withCode(code));
  }
}
