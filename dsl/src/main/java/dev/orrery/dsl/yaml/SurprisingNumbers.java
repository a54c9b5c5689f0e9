package dev.orrery.dsl.yaml;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.report.DiagnosticReport;
import java.util.regex.Pattern;

/** Warns of scalars that YAML reads as another number than their writer probably meant. */
public final class SurprisingNumbers {
  private static final Pattern VERSION = Pattern.compile("[1-9][0-9]*\\.[1-9][0-9]*0");
  private static final Pattern OCTAL = Pattern.compile("0[0-7]{3,}");

  private SurprisingNumbers() {}

  /** TOSCA has a type for versions, so its front end decides about those. */
  static void check(Yaml.Scalar scalar, YamlVersion version, DiagnosticReport report) {
    if (!(scalar.value() instanceof Value.Int || scalar.value() instanceof Value.Real)) {
      return;
    }
    String text = scalar.written().orElse("");
    if (text.contains(":") || (version == YamlVersion.V1_2 && OCTAL.matcher(text).matches())) {
      warn(scalar, text, report);
    } else if (version == YamlVersion.V1_1) {
      checkLostZero(scalar, report);
    }
  }

  /** Warns of such as {@code 1.10}, where it stands as a number. */
  public static void checkLostZero(Yaml.Scalar scalar, DiagnosticReport report) {
    scalar
        .written()
        .filter(text -> scalar.value() instanceof Value.Real && VERSION.matcher(text).matches())
        .ifPresent(text -> warn(scalar, text, report));
  }

  private static void warn(Yaml.Scalar scalar, String text, DiagnosticReport report) {
    String message = "YAML reads " + text + " as the number " + scalar.value().display();
    report.add(
        Diagnostic.warning("surprising-number", scalar.span(), message)
            .withHint("write '" + text + "' to keep the text"));
  }
}
