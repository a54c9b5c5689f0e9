package dev.orrery.engine.plugin;

import dev.orrery.api.CommandEnvironment;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The executions that have a command's environment. It is never stored. */
public final class CommandEnvironments {
  /** One request's environment, shared by all that the request sets off. Compared by identity. */
  public static final class Loan {
    private final CommandEnvironment environment;

    public Loan(CommandEnvironment environment) {
      this.environment = environment;
    }
  }

  private final Map<String, Loan> byExecution = new ConcurrentHashMap<>();

  public Optional<CommandEnvironment> of(String executionId) {
    return loanTo(executionId).map(loan -> loan.environment);
  }

  public Optional<Loan> loanTo(String executionId) {
    return Optional.ofNullable(byExecution.get(executionId));
  }

  public void lend(Loan loan, String executionId) {
    byExecution.put(executionId, loan);
  }

  public void takeBack(Loan loan) {
    byExecution.values().removeIf(loan::equals);
  }
}
