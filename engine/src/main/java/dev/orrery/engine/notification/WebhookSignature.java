package dev.orrery.engine.notification;

import dev.orrery.api.Refusal;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;

/** Secrets and signatures of the Standard Webhooks scheme. */
final class WebhookSignature {
  private static final String PREFIX = "whsec_";

  private WebhookSignature() {}

  static String newSecret() {
    byte[] key = new byte[32];
    new SecureRandom().nextBytes(key);
    return PREFIX + Base64.getEncoder().encodeToString(key);
  }

  /** The secret without the white space that a file puts around it. */
  static String checked(String given) {
    String secret = given.replace("\uFEFF", "").strip();
    int length;
    try {
      length = secret.startsWith(PREFIX) ? keyOf(secret).length : 0;
    } catch (IllegalArgumentException notBase64) {
      length = 0;
    }
    if (length < 24 || length > 64) {
      throw Refusal.invalid(
          "a webhook's secret is '%s' and 24 to 64 bytes in Base64".formatted(PREFIX));
    }
    return secret;
  }

  static Map<String, String> headers(String secret, String id, Instant now, String body) {
    String seconds = String.valueOf(now.getEpochSecond());
    byte[] signature =
        new HmacUtils(HmacAlgorithms.HMAC_SHA_256, keyOf(secret))
            .hmac(id + "." + seconds + "." + body);
    return Map.of(
        "webhook-id",
        id,
        "webhook-timestamp",
        seconds,
        "webhook-signature",
        "v1," + Base64.getEncoder().encodeToString(signature));
  }

  private static byte[] keyOf(String secret) {
    return Base64.getDecoder().decode(secret.substring(PREFIX.length()));
  }
}
