package dev.orrery.rest.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.Digest;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Checks passwords and tokens. Every call may block. */
public final class Authenticator {
  /** It is too early for another try. */
  public static final class TooSoon extends RuntimeException {
    private final Duration left;

    TooSoon(Duration left) {
      super("too many failed log-ins");
      this.left = left;
    }

    public Duration left() {
      return left;
    }
  }

  private record ByToken(AuthenticatedUser who, String value, StoredUsers users) implements Login {
    @Override
    public boolean isStillValid() {
      return ownerOf(value, users).equals(Optional.of(who));
    }

    @Override
    public String toString() {
      return who.toString();
    }
  }

  private record ByPassword(StoredUsers.User user, StoredUsers users) implements Login {
    @Override
    public AuthenticatedUser who() {
      return identityOf(user);
    }

    @Override
    public boolean isStillValid() {
      return users.find(user.name()).equals(Optional.of(user));
    }
  }

  private final StoredUsers users;
  private final LoginThrottle perUser;
  private final LoginThrottle perAddress;
  private final String pepper = RandomTokens.hex(32);

  /** Clients send their password with every request, and its stored hash is slow on purpose. */
  private final Map<String, String> lastAccepted = new ConcurrentHashMap<>();

  /** So that many requests with one name are hashed once, and guesses cannot run side by side. */
  private final List<Object> locks = Stream.generate(Object::new).limit(64).toList();

  public Authenticator(StoredUsers users, InstantSource clock) {
    this.users = users;
    this.perUser = new LoginThrottle(5, clock);
    this.perAddress = new LoginThrottle(50, clock);
  }

  public Optional<Login> byToken(String value) {
    return ownerOf(value, users).map(who -> new ByToken(who, value, users));
  }

  private static Optional<AuthenticatedUser> ownerOf(String token, StoredUsers users) {
    return users.tokens().use(token).flatMap(users::find).map(Authenticator::identityOf);
  }

  public Optional<Login> byPassword(String name, String password, String address) {
    Optional<StoredUsers.User> user = users.find(name);
    PasswordHash stored = users.hashOf(user);
    String quickHash = Digest.of((pepper + stored.hash() + password).getBytes(UTF_8)).hex();
    String key = Digest.of((address + " " + name).getBytes(UTF_8)).hex();
    synchronized (locks.get(Math.floorMod(key.hashCode(), locks.size()))) {
      requireNoWait(perUser, key);
      if (!RandomTokens.same(lastAccepted.getOrDefault(name, ""), quickHash)) {
        requireNoWait(perAddress, address);
        if (!stored.fits(password)) {
          perUser.failed(key);
          perAddress.failed(address);
          return Optional.empty();
        }
        lastAccepted.put(name, quickHash);
      }
      perUser.succeeded(key);
      return user.map(found -> new ByPassword(found, users));
    }
  }

  private static void requireNoWait(LoginThrottle throttle, String key) {
    Optional<Duration> left = throttle.waitFor(key);
    if (left.isPresent()) {
      throw new TooSoon(left.get());
    }
  }

  private static AuthenticatedUser identityOf(StoredUsers.User user) {
    return new AuthenticatedUser(user.name(), user.role());
  }
}
