package dev.orrery.testkit;

import dev.orrery.api.Refusal;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads and writes lists of faults as people see them. */
final class FaultParser {
  private static final String NONE = "none";
  private static final String NUMBER = "([1-9]\\d{0,8})";
  private static final String ATTEMPT = "attempt " + NUMBER + " of (.+)";

  private record Form(String pattern, Function<Matcher, InjectedFault> fault) {}

  private static final List<Form> FORMS =
      List.of(
          new Form("crash after write " + NUMBER, it -> new CrashPoint.AfterWrite(number(it))),
          new Form("crash during " + ATTEMPT, it -> new CrashPoint.DuringAttempt(attempt(it))),
          new Form(
              "crash after (.+\\..+)",
              it -> new CrashPoint.After(new OperationSelector(it.group(1)))),
          new Form(
              "crash during (.+\\..+)",
              it -> new CrashPoint.During(new OperationSelector(it.group(1)))),
          new Form("fail " + ATTEMPT, it -> new InjectedFault.FailedAttempt(attempt(it))),
          new Form(
              ATTEMPT + " takes (\\d{1,4})%",
              it -> new InjectedFault.ChangedDuration(attempt(it), Integer.parseInt(it.group(3)))),
          new Form("lose write " + NUMBER, it -> new InjectedFault.FailedWrite(number(it), false)),
          new Form(
              "lose the answer to write " + NUMBER,
              it -> new InjectedFault.FailedWrite(number(it), true)),
          new Form("lose message " + NUMBER, it -> new InjectedFault.LostMessage(number(it))));

  private FaultParser() {}

  static String write(List<InjectedFault> faults) {
    return faults.isEmpty()
        ? NONE
        : faults.stream().map(InjectedFault::text).collect(Collectors.joining("; "));
  }

  static List<InjectedFault> read(String text) {
    return text.strip().equals(NONE)
        ? List.of()
        : Arrays.stream(text.strip().split(";")).map(each -> readOne(each.strip())).toList();
  }

  private static InjectedFault readOne(String text) {
    for (Form form : FORMS) {
      Matcher matcher = Pattern.compile(form.pattern()).matcher(text);
      if (matcher.matches()) {
        return form.fault().apply(matcher);
      }
    }
    throw Refusal.invalid(
        ("'%s' is not a fault. Give 'none', or faults with ';' between them, such as"
                + " 'crash after write 7; fail attempt 1 of web#2.create'")
            .formatted(text));
  }

  private static int number(Matcher matcher) {
    return Integer.parseInt(matcher.group(1));
  }

  private static AttemptName attempt(Matcher matcher) {
    return new AttemptName(matcher.group(2), number(matcher));
  }
}
