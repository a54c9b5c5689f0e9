package dev.orrery.dsl.api.tosca;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.json.ImplementationInputsCodec;
import java.util.List;
import java.util.Optional;

/**
 * The inputs that the front end adds to those of a script or a playbook.
 *
 * @param addresses those of its machine, to try in this order. With none that is set, it runs in
 *     the engine
 */
public record ImplementationInputs(
    List<File> files, List<Output> outputs, List<Expression> addresses) {
  /** The plugin that runs scripts and playbooks. */
  public static final String PLUGIN = "tosca_runner";

  /** What the names of these inputs, and of the operation's settings, begin with. */
  public static final String PREFIX = "tosca.";

  /** The input with the addresses, which a workflow's step may replace. */
  public static final String ADDRESSES = PREFIX + "host";

  /**
   * A dependency or an artifact.
   *
   * @param name its path beside the script
   * @param placeholder the text in an input that stands for the path of its copy
   * @param location where it goes, if not beside the script
   * @param remove whether it is removed from there afterwards
   */
  public record File(
      String path,
      String name,
      String placeholder,
      Optional<Expression> location,
      boolean remove,
      Optional<String> checksum,
      Optional<String> checksumAlgorithm) {}

  /**
   * Where an output is stored.
   *
   * @param end SELF, SOURCE or TARGET
   * @param path among the runtime properties of that instance
   * @param name absent for the outputs that nothing declares, which go below the path
   * @param requiredType present if the operation must give it; empty text for any type
   */
  public record Output(
      String end, List<String> path, Optional<String> name, Optional<String> requiredType) {}

  /** Reads them from all of an operation's inputs, evaluated or as written. */
  public static ImplementationInputs of(Value.Dict inputs) {
    return ImplementationInputsCodec.read(inputs);
  }
}
