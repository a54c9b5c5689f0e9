package dev.orrery.api;

import java.time.Instant;
import java.util.List;
import java.util.Locale;

/**
 * A deployment, as lists show it.
 *
 * @param displayName its id, unless it was given another
 * @param labels oldest first, and sorted among those that came together
 */
public record DeploymentInfo(
    String id,
    String blueprintId,
    String displayName,
    List<Label> labels,
    DeploymentState state,
    String createdBy,
    Instant createdAt,
    Instant updatedAt) {
  public DeploymentInfo {
    labels = List.copyOf(labels);
  }

  /** The values of the label with this key, in whatever case that is written. */
  public List<String> valuesOf(String key) {
    String wanted = key.toLowerCase(Locale.ROOT);
    return labels.stream().filter(each -> each.key().equals(wanted)).map(Label::value).toList();
  }
}
