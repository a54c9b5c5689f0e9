package dev.orrery.dsl.library;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.dsl.api.imports.PluginVersions;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BuiltInLibraryTest {
  @ParameterizedTest
  @CsvSource({
    "http://www.getcloudify.org/spec/openstack-plugin/1.2/plugin.yaml, OPENSTACK, 10200",
    "https://cloudify.co/spec/diamond-plugin/1.3m5/plugin.yaml, DIAMOND, 10300",
    "http://s3.amazonaws.com/mirror/cloudify-fabric-plugin/1.2/plugin.yaml, FABRIC, 10200",
    "http://repository.cloudifysource.org/cloudify/wagons/cloudify-openstack-plugin/2.7.2.1/plugin.yaml, OPENSTACK, 20702",
    "https://github.com/cloudify-cosmo/cloudify-fabric-plugin/releases/download/2.0.18/plugin_1_4.yaml, FABRIC, 20018",
    "https://github.com/cloudify-cosmo/cloudify-script-plugin/raw/1.5/plugin.yaml, SCRIPT, 10500",
    "https://raw.githubusercontent.com/cloudify-incubator/cloudify-utilities-plugin/refs/tags/1.4.2/plugin.yaml, UTILITIES, 10402",
    "https://raw.githubusercontent.com/cloudify-examples/cloudify-proxy-plugin/master/plugin.yaml, PROXY, 19999",
    "plugin:cloudify-openstack-plugin?version= >=3.2.2, OPENSTACK_3, 39999",
    "http://www.getcloudify.org/spec/openstack-plugin/3.0.0/plugin.yaml, OPENSTACK_3, 30000",
    "https://raw.githubusercontent.com/cloudify-cosmo/cloudify-openstack-plugin/master/plugin.yaml, OPENSTACK_3, 39999",
    "https://raw.githubusercontent.com/cloudify-cosmo/cloudify-openstack-plugin/3.2.7/compat.yaml, OPENSTACK, 21426",
    "plugin:cloudify-openstack-plugin?distribution=centos&version=2.0.1, OPENSTACK, 20001"
  })
  void anImportLeadsToItsRelease(String location, LibraryFile definition, int release) {
    assertThat(BuiltInLibrary.find(location)).contains(new LibraryEdition(definition, release));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "2.7.4 | 20704",
        "==2.0 | 20000",
        "' >=2.7.4,<3' | 21426",
        ">= 1.2, <2 | 19999",
        ">2.0,<=2.9.3 | 20903",
        "<3.0.0 | 21426",
        "~=2.7.1 | 20799",
        "~=1.2 | 19999",
        "==2.9.* | 20999",
        "<3,!=2.14.26 | 21425",
        "<3,!=2.* | 19999"
      })
  void aRangeGetsTheNewestReleaseThatItAllows(String range, int release) {
    assertThat(BuiltInLibrary.find("plugin:cloudify-openstack-plugin?version=" + range))
        .contains(new LibraryEdition(LibraryFile.OPENSTACK, release));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"~=1", "<=1.*", ">1.*,<2.3", "<2.3,", "==v2.3", "<3,!=2.14.*,!=2.13.99", "<2.1.*"})
  void aRangeMeansTheSameAsForAnInstalledPlugin(String range) {
    int newest =
        IntStream.iterate(
                LibraryFile.OPENSTACK.newest, LibraryFile.OPENSTACK::covers, release -> release - 1)
            .filter(release -> PluginVersions.allows(range, ReleaseNumber.written(release)))
            .findFirst()
            .orElseThrow();

    aRangeGetsTheNewestReleaseThatItAllows(range, newest);
  }

  @Test
  void aMilestoneInARangeCountsAsItsRelease() {
    aRangeGetsTheNewestReleaseThatItAllows("==2.3rc1", 2_03_00);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "plugin:cloudify-aws-plugin",
        "plugin:cloudify-openstack-plugin?version=4.0",
        "plugin:cloudify-openstack-plugin?version=>2.14.26,<3",
        "plugin:cloudify-openstack-plugin?version=>2,<1.5",
        "plugin:cloudify-openstack-plugin?version=newest",
        "plugin:cloudify-openstack-plugin?version=>=2.0 <3",
        "plugin:cloudify-openstack-plugin?version=2.100",
        "plugin:cloudify-openstack-plugin?verison=3.2.2",
        "https://raw.githubusercontent.com/cloudify-cosmo/cloudify-openstack-plugin/2.14.7/compat.yaml",
        "https://raw.githubusercontent.com/cloudify-cosmo/cloudify-openstack-plugin/2fa81c0/plugin.yaml",
        "https://raw.githubusercontent.com/a-fork/cloudify-fabric-plugin/master/plugin.yaml"
      })
  void nothingStandsInForWhatTheLibraryLacks(String location) {
    assertThat(BuiltInLibrary.find(location)).isEmpty();
  }
}
