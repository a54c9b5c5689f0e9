/** Talking to an OpenStack cloud: accounts, tokens, the catalogue, versions, pages and faults. */
package dev.orrery.plugins.openstack.client;
