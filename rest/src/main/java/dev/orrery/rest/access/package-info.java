/** Who may use a server: users, their roles and tokens. */
package dev.orrery.rest.access;
