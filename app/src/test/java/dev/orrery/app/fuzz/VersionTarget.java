package dev.orrery.app.fuzz;

import static dev.orrery.dsl.api.imports.PluginVersions.ORDER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.dsl.api.imports.PluginVersions;
import dev.orrery.dsl.library.BuiltInLibrary;
import java.util.List;

/** A range on the first line, and a version on each of the others. */
final class VersionTarget implements FuzzTarget {
  @Override
  public void read(String input) {
    List<String> lines = List.of(input.split("\n", 4));
    BuiltInLibrary.find("plugin:cloudify-openstack-plugin?version=" + lines.get(0));
    for (String one : lines) {
      PluginVersions.allows(lines.get(0), one);
      for (String other : lines) {
        assertThat(Integer.signum(ORDER.compare(one, other)))
            .isEqualTo(-Integer.signum(ORDER.compare(other, one)));
      }
    }
  }
}
