/** The relationships: what joins two resources, and parts them. */
package dev.orrery.plugins.openstack.link;
