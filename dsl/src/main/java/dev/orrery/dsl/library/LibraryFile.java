package dev.orrery.dsl.library;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** One file of the library, and the releases that it covers. */
public enum LibraryFile {
  BASE_TYPES(3_01_00, 7_99_99),
  DIAMOND(1_01_00, 1_99_99),
  FABRIC(1_01_00, 2_99_99),
  OPENSTACK(1_01_00, 2_14_26),
  OPENSTACK_3(3_00_00, 3_99_99),
  PROXY(0, 1_99_99),
  SCRIPT(1_01_00, 1_99_99),
  UTILITIES(1_02_03, 2_99_99);

  final int oldest;
  final int newest;

  LibraryFile(int oldest, int newest) {
    this.oldest = oldest;
    this.newest = newest;
  }

  boolean covers(int release) {
    return release >= oldest && release <= newest;
  }

  /** The definitions of a plugin's generations, oldest first. */
  static List<LibraryFile> ofPlugin(String name) {
    return Arrays.stream(values())
        .filter(each -> each.shortName().replaceFirst("-\\d+$", "").equals(name))
        .toList();
  }

  String shortName() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  String text() {
    return BuiltInLibrary.resource(LibraryFile.class, shortName() + ".yaml");
  }
}
