package dev.orrery.dsl.api.plan;

import java.util.Map;

/**
 * What a blueprint says about itself and its deployments as a whole.
 *
 * @param labels the list of values of each label that a deployment gets
 * @param blueprintLabels the list of values of each of the blueprint's own labels
 * @param deployment the display name, id template, default groups and default schedules
 */
public record Settings(
    Map<String, Expression> labels,
    Map<String, Expression> blueprintLabels,
    Map<String, Expression> resourceTags,
    Map<String, Expression> deployment) {
  public Settings {
    labels = OrderedCopies.copyOf(labels);
    blueprintLabels = OrderedCopies.copyOf(blueprintLabels);
    resourceTags = OrderedCopies.copyOf(resourceTags);
    deployment = OrderedCopies.copyOf(deployment);
  }
}
