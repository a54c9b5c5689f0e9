package dev.orrery.app.plugins.python;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.orrery.app.fixture.AlsoThroughServer;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.ExternalData;
import dev.orrery.app.fixture.RequiredTools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How the package {@code acme} comes to be installed. Its operation stores what a command says. */
@AlsoThroughServer
class PythonPackageTest {
  private static final String TASKS =
      """
      import os, subprocess
      from cloudify import ctx
      def run(command, **_):
          said = subprocess.check_output(command, shell=True, cwd=os.path.dirname(__file__))
          ctx.instance.runtime_properties['said'] = ' '.join(said.decode().split())
      def main(): print('acme')
      """;
  private static final String VERSION =
      "python -c 'from importlib.metadata import version; print(version(\"acme\"))'";

  @TempDir Path folder;
  private CliFixture cli;

  @BeforeEach
  void setUp() throws Exception {
    RequiredTools.assumeInstalled("python3");
    cli = new CliFixture(folder);
    configure("");
  }

  private void configure(String more) throws IOException {
    cli.configure(
        """
        orrery.python {
          environments = "%s/the environments"
          pip-arguments = ["--no-index", "--find-links=%s/wheels"]
          %s
        }
        """
            .formatted(folder, folder, more));
  }

  private static void assumePip() throws Exception {
    assumeTrue(
        new ProcessBuilder("python3", "-c", "import ensurepip").start().waitFor() == 0,
        "Python has no ensurepip");
  }

  private Path blueprint(String declaration, String command) throws IOException {
    return cli.write(
        "site/blueprint.yaml",
        """
        tosca_definitions_version: cloudify_dsl_1_5
        imports: [cloudify/types/types.yaml]
        plugins: {acme: {executor: central_deployment_agent, %s}}
        node_templates:
          app:
            type: cloudify.nodes.Root
            interfaces:
              cloudify.interfaces.lifecycle:
                create:
                  implementation: acme.acme.run
                  inputs:
                    command: |
                      %s
        """
            .formatted(declaration, command));
  }

  private String said(String declaration, String command) throws IOException {
    cli.run("install", blueprint(declaration, command), "--task-retries", 0).succeeded();
    return cli.propertiesOf("site", "app").get("said").asText();
  }

  private void executable(String name, String script) throws IOException {
    Files.setPosixFilePermissions(
        cli.write(name, script), PosixFilePermissions.fromString("rwxr-xr-x"));
  }

  @Test
  void sourceIsWhatItsSetupSaysAndKeepsItsProgramsWithNoNetwork() throws Exception {
    cli.write("acme/lib/acme/__init__.py", TASKS + "RELEASE = (1, 2)\n");
    executable("acme/lib/acme/unlisted.sh", "#!/bin/sh\necho probe\n");
    cli.write("acme/src/probe.c", "");
    cli.write("acme/pyproject.toml", "[tool.ruff]\ntarget-version = 'py311'\n");
    cli.write(
        "acme/setup.py",
        """
        import sys
        from setuptools import setup
        sys.path.insert(0, 'lib')
        import acme
        setup(name='acme', version='%d.%d' % acme.RELEASE, packages=['acme'], package_dir={'': 'lib'},
              install_requires=['cloudify-common>=4'], extras_require={'test': ['nose']},
              entry_points={'console_scripts': ['acme = acme:main']},
              data_files=[('FOLDER/etc', ['src/probe.c'])])
        """
            .replace("FOLDER", folder.toString()));
    ExternalData.run("tar", "-czf", folder + "/acme.tgz", "-C", folder.toString(), "acme");

    assertThat(cli.run("plugins", "install", folder.resolve("acme.tgz")).succeeded().out())
        .contains("acme 1.2");
    assertThat(said("package_name: acme", "./unlisted.sh; acme; " + VERSION))
        .isEqualTo("probe acme 1.2");
    assertThat(folder.resolve("etc")).doesNotExist();
  }

  @Test
  @Tag("own-folder")
  void aProjectThatStatesItselfPlainlyNeedsNoBuildBackend() throws Exception {
    cli.write("site/plugins/acme/src/acme/__init__.py", TASKS);
    cli.write(
        "site/plugins/acme/pyproject.toml",
        """
        build-system = {requires = ['hatchling'], build-backend = 'hatchling.build'}
        project = {name = 'acme', version = '3.1', scripts = {acme = 'acme:main'}}
        """);

    assertThat(said("source: acme", "acme; " + VERSION)).isEqualTo("acme 3.1");
  }

  @Test
  @Tag("own-folder")
  void requirementsAreReadAsPipReadsThemAndTheirProgramsAreOnThePath() throws Exception {
    assumePip();
    Path wheels = folder.resolve("wheels");
    new TestWheel("abacus", "1.0")
        .stating("Provides-Extra: big")
        .stating("Requires-Dist: beads; extra == 'big'")
        .stating("Requires-Dist: cloudify-common>=5,<7")
        .stating(
            "Requires-Dist: cloudify_types @ git+file://localhost/nowhere/manager.git@6#egg=cloudify-types")
        .writeTo(wheels);
    new TestWheel("beads", "2.0").writeTo(wheels);
    new TestWheel("chalk", "3.0").writeTo(wheels);
    cli.write("site/plugins/acme/acme.py", TASKS);
    cli.write("site/plugins/acme/abacus/__init__.py", "raise ImportError('not the real one')");
    cli.write("site/plugins/acme/dev.txt", "-r more.txt\ncloudify-common==4.5\n");
    cli.write("site/plugins/acme/more.txt", "chalk\n");
    cli.write(
        "site/plugins/acme/setup.py",
        """
        from setuptools import setup
        setup(name='acme', version='1', py_modules=['acme'], install_requires=[
            '# for sums', 'abacus[big]>=1 # any', 'enum34; python_version<"3"', 'cloudify-plugins-common==3.4'])
        """);

    assertThat(said("source: acme, install_arguments: -r dev.txt", "abacus; beads; chalk"))
        .isEqualTo("abacus 1.0 beads 2.0 chalk 3.0");
    assertThat(new ProcessBuilder("python3", "-c", "import beads").start().waitFor()).isOne();
  }

  @Test
  @Tag("own-folder")
  void aWagonGivesTheWheelsThatFitThisPython() throws Exception {
    assumePip();
    Path wheels = folder.resolve("acme/wheels");
    new TestWheel("acme", "1.0").tagged("py2-none-any").writeTo(wheels);
    new TestWheel("acme", "1.0")
        .with("acme.py", TASKS)
        .stating("Requires-Dist: beads<3; python_version >= '3'")
        .stating("Requires-Dist: chalk; python_version < '3'")
        .stating("Requires-Dist: cloudify-common==4.5")
        .writeTo(wheels);
    new TestWheel("beads", "1.0").writeTo(wheels);
    new TestWheel("beads", "2.0").stating("Requires-Python: <3.7").writeTo(wheels);
    new TestWheel("beads", "3.0").writeTo(wheels);
    new TestWheel("chalk", "1.0").tagged("cp27-cp27mu-linux_x86_64").writeTo(wheels);
    cli.write("acme/package.json", "{\"package_name\": \"acme\", \"package_version\": \"1.0\"}");

    cli.run("plugins", "install", folder.resolve("acme")).succeeded();

    assertThat(said("package_name: acme", "beads")).isEqualTo("beads 1.0");
  }

  @Test
  @Tag("own-folder")
  void instancesWaitForOneBuildWhichEndsByItsOwnLimit() throws Exception {
    configure("build-timeout = 3s");
    cli.write("site/plugins/acme/acme.py", TASKS);
    cli.write(
        "site/plugins/acme/setup.py",
        "import os, signal\nos.system(\"echo built >>'%s/trace'\")\nsignal.pause()"
            .formatted(folder));
    Path blueprint = blueprint("source: acme", "true");
    CliFixture.edit(blueprint, "acme.acme.run", "acme.acme.run\n          timeout: 2");
    CliFixture.edit(blueprint, "    interfaces:", "    instances: {deploy: 3}\n    interfaces:");

    assertThat(cli.run("install", blueprint, "--task-retries", 0).exited(1).err())
        .contains("it took more than 3 s", "build-timeout")
        .doesNotContain("timed out");
    assertThat(cli.trace()).hasSizeLessThan(2);
  }

  @Test
  void installingTheSameFilesAgainAddsTheirExecuteBits() throws Exception {
    cli.write("acme/plugin.yaml", "plugins: {acme: {package_name: acme, package_version: '2'}}");
    cli.write("acme/acme.py", TASKS);
    cli.write("acme/bin/probe", "#!/bin/sh\necho probe\n");
    cli.run("plugins", "install", folder.resolve("acme")).succeeded();
    executable("acme/bin/probe", "#!/bin/sh\necho probe\n");
    cli.run("plugins", "install", folder.resolve("acme")).succeeded();

    assertThat(said("package_name: acme", "probe; " + VERSION)).isEqualTo("probe 2");
  }
}
