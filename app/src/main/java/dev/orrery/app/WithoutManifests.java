package dev.orrery.app;

import java.io.IOException;
import java.net.URL;
import java.util.Collections;
import java.util.Enumeration;
import java.util.jar.JarFile;

/**
 * The class path, with no manifests to list. To find mixed versions of itself, Pekko would read
 * them all as it starts, and so verify the signed jars. Here the build has settled the versions.
 */
final class WithoutManifests extends ClassLoader {
  @Override
  public Enumeration<URL> getResources(String name) throws IOException {
    return name.equals(JarFile.MANIFEST_NAME)
        ? Collections.emptyEnumeration()
        : super.getResources(name);
  }
}
