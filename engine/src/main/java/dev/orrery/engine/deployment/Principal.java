package dev.orrery.engine.deployment;

import dev.orrery.api.Caller;
import java.util.Optional;

/**
 * Who asked for a change. The journal and the API hold only the {@link #name}, and {@link #named}
 * is the engine's one way back from it.
 */
public sealed interface Principal {
  String name();

  /** Whom a journaled name stands for. In a history of 0.1.0 too, a slash means a deployment. */
  static Principal named(String name) {
    Optional<Caller> caller = Caller.named(name);
    if (caller.isPresent()) {
      return new OfDeployment(caller.get());
    }
    String[] parts = name.split(OfSchedule.INFIX, 2);
    return parts.length == 2 ? new OfSchedule(parts[0], parts[1]) : new User(name);
  }

  /** The deployment that asked, if one did. */
  default Optional<String> deploymentId() {
    return this instanceof OfDeployment own
        ? Optional.of(own.caller().deploymentId())
        : Optional.empty();
  }

  /** A person, or a program that embeds the engine. What would mark another kind is escaped. */
  record User(String name) implements Principal {
    public User {
      name = name.replace("/", "%2F").replace(OfSchedule.INFIX.strip(), "by%20the%20schedule");
    }
  }

  /** A deployment, through one of its instances, its workflow or its outputs. */
  record OfDeployment(Caller caller) implements Principal {
    @Override
    public String name() {
      return caller.name();
    }
  }

  /** A schedule that has come due. It has none of the rights of a deployment that created it. */
  record OfSchedule(String createdBy, String id) implements Principal {
    private static final String INFIX = " by the schedule ";

    @Override
    public String name() {
      return (createdBy + INFIX + id).replace('/', ':');
    }
  }
}
