package dev.orrery.rest.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.api.Requester;
import dev.orrery.api.audit.Act;
import dev.orrery.spi.storage.Documents;
import dev.orrery.spi.storage.Receipt;
import dev.orrery.spi.storage.Recorder;
import dev.orrery.spi.storage.Register;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What stands in for a password: {@code ctok-ID-SECRET}. Only the secret's hash is stored. */
public final class TokenStore {
  private static final Pattern FORM = Pattern.compile("ctok-(\\w+)-(\\w+)");

  /** Noting each use would make every request a write. */
  private static final Duration USE_NOTED_EVERY = Duration.ofMinutes(1);

  /** A token, without its secret. */
  public record Token(
      String id,
      String username,
      Role role,
      Digest hash,
      Optional<String> description,
      Optional<Instant> expiresAt,
      Optional<Instant> lastUsed,
      Instant createdAt) {

    public String valueWith(String secret) {
      return "ctok-" + id + "-" + secret;
    }

    private boolean isValidAt(Instant time) {
      return time.isBefore(expiresAt.orElse(Instant.MAX));
    }

    private Token usedAt(Instant time) {
      return new Token(
          id, username, role, hash, description, expiresAt, Optional.of(time), createdAt);
    }
  }

  /** A new token, and the one chance to see its secret. */
  public record Issued(Token token, String secret) {}

  private final Register<Token> tokens;
  private final InstantSource clock;

  TokenStore(Documents documents, InstantSource clock) {
    this.tokens = new Register<>(documents, "token", Token.class, Token::id);
    this.clock = clock;
  }

  /** The owner's expired tokens go now, so that a job that makes one at each run piles none up. */
  public Issued issue(
      AuthenticatedUser owner,
      Optional<String> description,
      Optional<Instant> expiresAt,
      Requester by) {
    Instant now = clock.instant();
    Receipt receipt = recorderOf(by).receipt(Act.Subject.TOKEN, "", List::of);
    if (receipt.isRepeat()) {
      throw Refusal.conflict(
          "a token was made for this idempotency key, and its value is shown only once");
    }
    ownedBy(owner.name())
        .filter(each -> !each.isValidAt(now))
        .map(Token::id)
        .forEach(tokens::remove);
    String secret = RandomTokens.hex(20);
    Token token =
        new Token(
            RandomTokens.hex(5),
            owner.name(),
            owner.role(),
            hashOf(secret),
            description,
            expiresAt,
            Optional.empty(),
            now);
    return tokens.with(receipt.with(actOf(Act.Action.CREATED, token, by))).add(token)
        ? new Issued(token, secret)
        : issue(owner, description, expiresAt, by);
  }

  /** One's own, or all for an admin. */
  public List<Token> visibleTo(AuthenticatedUser asker) {
    return asker.role() == Role.ADMIN ? tokens.all() : ownedBy(asker.name()).toList();
  }

  private Stream<Token> ownedBy(String username) {
    return tokens.all().stream().filter(each -> each.username().equals(username));
  }

  public void revoke(Token token, Requester by) {
    Act act = actOf(Act.Action.DELETED, token, by);
    recorderOf(by).once(act, recording -> tokens.with(recording).remove(token.id()));
  }

  /** Whether this is a repeat of a request that revoked the token. */
  public boolean wasRevoked(String id, Requester by) {
    return recorderOf(by).receipt(Act.Subject.TOKEN, id, List::of).exists();
  }

  void revokeAllOf(String username, Requester by) {
    ownedBy(username).forEach(token -> revoke(token, by));
  }

  private Recorder recorderOf(Requester by) {
    return new Recorder(by, tokens.documents(), clock);
  }

  private Act actOf(Act.Action action, Token token, Requester by) {
    return recorderOf(by)
        .act(Act.Subject.TOKEN, action, token.id())
        .withDetail("of " + token.username());
  }

  /** The token that has this value, also if it has expired. */
  public Optional<Token> find(String value) {
    Matcher parts = FORM.matcher(value);
    return Optional.of(parts)
        .filter(Matcher::matches)
        .flatMap(matched -> tokens.get(matched.group(1)))
        .filter(token -> RandomTokens.same(token.hash().hex(), hashOf(parts.group(2)).hex()));
  }

  /** The user that a value stands for, unless it is wrong or has expired. */
  Optional<String> use(String value) {
    Instant now = clock.instant();
    Optional<Token> valid = find(value).filter(token -> token.isValidAt(now));
    valid
        .filter(token -> token.lastUsed().orElse(Instant.MIN).isBefore(now.minus(USE_NOTED_EVERY)))
        .ifPresent(token -> tokens.change(token.id(), was -> was.usedAt(now)));
    return valid.map(Token::username);
  }

  private static Digest hashOf(String secret) {
    return Digest.of(secret.getBytes(UTF_8));
  }
}
