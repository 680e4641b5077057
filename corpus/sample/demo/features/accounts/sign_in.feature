Feature: Signing in

  Scenario: Five wrong passwords lock the account
    Given these attempts to sign in:
      | password | times |
      | wrong    | 5     |
    When the right password is entered
    Then the account is locked for 15 minutes
