package dev.orrery.app.server;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RecursiveDeleteTest extends WithServer {
  @Test
  void aRefusedOneDeletesNothing() throws InterruptedException {
    String blueprint =
        ShopBlueprint.HEAD.formatted("") + "node_templates: {a: {type: cloudify.nodes.Root}}";
    client.upload("plain", ApiClient.zip("blueprint.yaml", blueprint), "{}").is(201);
    client.send("PUT deployments/parent", "{'blueprint_id': 'plain'}").is(201);
    client
        .send(
            "PUT deployments/child",
            "{'blueprint_id': 'plain', 'labels': [{'csys-obj-parent': 'parent'}]}")
        .is(201);
    client.run("parent", "install");

    client.send("DELETE deployments/parent?recursive=True").refused(400, "dependent_exists_error");
    assertThat(client.list("deployments", "id")).containsExactlyInAnyOrder("child", "parent");

    client.run("parent", "uninstall");
    client.send("DELETE deployments/parent?recursive=True").is(204);
    assertThat(client.list("deployments", "id")).isEmpty();
  }
}
