"""What `meta_info.user` is documented to hold."""

TEXT_ATTRIBUTES = frozenset(
    {
        "first_name",
        "last_name",
        "full_name",
        "email_addr",
        "role",
        "department",
        "manager_email",
        "employee_id",
    }
    | {
        "cost_center_id",
        "cost_center_name",
        "country_code",
        "location",
        "office",
        "timezone",
        "region",
        "city",
        "state",
    }
)
USER_ATTRIBUTES = TEXT_ATTRIBUTES | {
    "work_status",
    "user_tags",
    "custom_attributes",
    "custom_data",
    "external_system_identities",
}
