package dev.orrery.app.cli.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InputAssignmentsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          port=80                       | port=80
          DB_Password=x                 | DB_Password=...
          api_key=x=y                   | api_key=...
          pin=1234                      | pin=...
          url=postgres://me:x@host/db   | url=...
          url=jdbc:x?password=y         | url=...
          login={user: me, secret: x}   | login=...
          a=1;api_key=x;b=2             | a=1;api_key=...;b=2
          a=1; pin = 1234               | a=1; pin =...
          token=x;y                     | token=...
          pin: 1234                     | {...}
          {"port": 80}                  | {"port": 80}
          {"db": {"token": "x"}}        | {...}
          {"pin": 1234}                 | {...}
          """)
  void credentialsAreNotEchoedHoweverTheOptionIsWritten(String given, String shown) {
    InputAssignments assignments = new InputAssignments(List.of(given));
    for (String option : List.of("", "-i", "--inputs=")) {
      assertThat(assignments.mask(option + given, Set.of("pin"))).isEqualTo(option + shown);
    }
  }
}
