package dev.orrery.rest.access;

import dev.orrery.api.Refusal;
import dev.orrery.api.Requester;
import dev.orrery.api.audit.Act;
import dev.orrery.spi.storage.Documents;
import dev.orrery.spi.storage.Receipt;
import dev.orrery.spi.storage.Recorder;
import dev.orrery.spi.storage.Recording;
import dev.orrery.spi.storage.Register;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The users in a store. Its calls block, and return stages that have completed. */
public final class StoredUsers implements UserStore {
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}._@+-]{1,256}");
  private static final int USUAL_ROUNDS = 600_000;
  private static final int LONGEST_PASSWORD = 1024;

  record User(String name, Role role, PasswordHash password, Instant createdAt) {
    Info info() {
      return new Info(name, role, createdAt);
    }
  }

  /** Says that the store has users who have no account in it. */
  private record OutsideUsers(String source) {}

  private final Register<User> users;
  private final Register<OutsideUsers> outsiders;
  private final TokenStore tokens;
  private final Recorder recorder;
  private final int rounds;

  /** Held by one deletion at a time, so that two cannot remove the last two admins. */
  private final Object deletions;

  public StoredUsers(Documents documents) {
    this(documents, InstantSource.system(), USUAL_ROUNDS);
  }

  /** New passwords are hashed so many times. */
  public StoredUsers(Documents documents, InstantSource clock, int rounds) {
    this(new Recorder(Requester.UNNAMED, documents, clock), rounds, new Object());
  }

  private StoredUsers(Recorder recorder, int rounds, Object deletions) {
    Documents documents = recorder.documents();
    this.deletions = deletions;
    this.rounds = rounds;
    this.users = new Register<>(documents, "user", User.class, User::name);
    this.outsiders =
        new Register<>(documents, "outside-users", OutsideUsers.class, OutsideUsers::source);
    this.tokens = new TokenStore(documents, recorder.clock());
    this.recorder = recorder;
  }

  @Override
  public StoredUsers as(Requester requester) {
    return new StoredUsers(recorder.as(requester), rounds, deletions);
  }

  public TokenStore tokens() {
    return tokens;
  }

  Optional<User> find(String name) {
    return users.get(name);
  }

  PasswordHash hashOf(Optional<User> user) {
    return user.map(User::password).orElseGet(() -> PasswordHash.none(rounds));
  }

  /**
   * What an execution may do in this user's name. A name with no account is a command's on this
   * machine, an embedder's, or a deleted user's, and only a store with no users trusts it fully.
   * Where a platform has users, a name may be theirs whatever account has it, so none is an
   * admin's.
   */
  public Role roleOfExecutionsBy(String name) {
    Role role =
        find(name)
            .map(User::role)
            .orElseGet(() -> users.all().isEmpty() ? Role.ADMIN : Role.OPERATOR);
    return role == Role.ADMIN && !outsiders.all().isEmpty() ? Role.OPERATOR : role;
  }

  /**
   * A platform's operators have no accounts, and their scripts must not count as admins for that.
   */
  public void notePlatformUsers() {
    if (outsiders.all().isEmpty()) {
      var unused = outsiders.add(new OutsideUsers("platform"));
    }
  }

  public boolean hasAdmin() {
    return admins().findAny().isPresent();
  }

  private Stream<String> admins() {
    return users.all().stream().filter(each -> each.role() == Role.ADMIN).map(User::name);
  }

  @Override
  public CompletionStage<Info> create(String name, Role role, String password) {
    return now(
        () -> {
          if (!NAME.matcher(name).matches() || role == Role.NOBODY) {
            throw Refusal.invalid(
                "a user has a name of 1 to 256 letters, digits and . _ @ + -, and is an admin, an operator or a viewer");
          }
          Act act =
              recorder
                  .act(Act.Subject.USER, Act.Action.CREATED, name)
                  .withDetail("role " + role.label());
          Receipt receipt = receiptOf(act);
          if (receipt.isRepeat()) {
            return repeated(name, password);
          }
          User user = new User(name, role, hashed(password), act.at());
          if (!users.with(receipt.with(act)).add(user)) {
            throw new Refusal(
                Refusal.Reason.ALREADY_EXISTS, "the user '%s' exists already".formatted(name));
          }
          return user.info();
        });
  }

  @Override
  public CompletionStage<Info> setPassword(String name, String password) {
    return now(
        () -> {
          Act act =
              recorder.act(Act.Subject.USER, Act.Action.UPDATED, name).withDetail("new password");
          Receipt receipt = receiptOf(act);
          if (receipt.isRepeat()) {
            return repeated(name, password);
          }
          PasswordHash hash = hashed(password);
          // Before, in case of a crash; and after, for a token that the old password has just got.
          tokens.revokeAllOf(name, recorder.by());
          User changed =
              users
                  .with(receipt.with(act))
                  .change(name, was -> new User(name, was.role(), hash, was.createdAt()))
                  .orElseThrow(() -> missing(name));
          tokens.revokeAllOf(name, recorder.by());
          return changed.info();
        });
  }

  @Override
  public CompletionStage<List<Info>> list() {
    return now(() -> users.all().stream().map(User::info).toList());
  }

  @Override
  public CompletionStage<Void> delete(String name) {
    Act act = recorder.act(Act.Subject.USER, Act.Action.DELETED, name);
    return CompletableFuture.runAsync(
        () -> recorder.once(act, recording -> remove(name, recording)), Runnable::run);
  }

  private void remove(String name, Recording recording) {
    synchronized (deletions) {
      if (admins().toList().equals(List.of(name))) {
        throw Refusal.conflict("'%s' is the last admin".formatted(name));
      }
      tokens.revokeAllOf(name, recorder.by());
      if (!users.with(recording).remove(name)) {
        throw missing(name);
      }
    }
  }

  private Receipt receiptOf(Act act) {
    return recorder.receipt(act.subject(), act.id(), () -> List.of(act.kind(), act.detail()));
  }

  /** A receipt holds nothing of a password, so the stored hash says whether this is the same. */
  private Info repeated(String name, String password) {
    User user = find(name).orElseThrow(() -> missing(name));
    if (!user.password().fits(password)) {
      throw Receipt.keyReused();
    }
    return user.info();
  }

  private PasswordHash hashed(String password) {
    if (password.isEmpty() || password.length() > LONGEST_PASSWORD) {
      throw Refusal.invalid("a password has 1 to %d characters".formatted(LONGEST_PASSWORD));
    }
    return PasswordHash.of(password, rounds);
  }

  private static <T> CompletionStage<T> now(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, Runnable::run);
  }

  private static Refusal missing(String name) {
    return Refusal.notFound("there is no user '%s'".formatted(name));
  }
}
