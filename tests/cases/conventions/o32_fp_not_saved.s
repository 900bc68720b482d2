# A frame pointer is set up without saving the caller's.
main:   jal   f
        li    $v0, 10
        syscall
f:      addiu $sp, $sp, -8
        move  $fp, $sp
        sw    $zero, 0($fp)
        addiu $sp, $sp, 8
        jr    $ra
